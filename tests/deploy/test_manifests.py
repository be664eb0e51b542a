"""What the manifests promise, read from what kustomize renders."""

import re
from urllib.parse import urlsplit

from moot import catalogue
from moot_runtime.settings import load
from tests.deploy.rendering import ROOT, edit, manifests, of_kind, switch_on_every_component
from tests.deploy.workloads import from_manifests, labels_of, pod_of


def services(objects):
    return {each.args[1]: each for each in from_manifests(objects) if each.image == "moot"}


def settings_of(workload, folder):
    (folder / "moot.toml").write_text(workload.files[workload.env["MOOT_CONFIG"]])
    return load(workload.env | {"MOOT_CONFIG": str(folder / "moot.toml")})


def selects(selector, labels):
    wanted = all(labels.get(rule["key"]) in rule["values"] for rule in selector.get("matchExpressions", ()))
    return wanted and selector.get("matchLabels", {}).items() <= labels.items()


def admits(objects, caller, callee, port):
    """`caller` is a pod's labels in the same namespace, or another namespace's name."""
    local = isinstance(caller, dict)
    kind, labels = (
        ("podSelector", caller) if local else ("namespaceSelector", {"kubernetes.io/metadata.name": caller})
    )
    return any(
        {"port": port} in rule["ports"]
        and ("from" not in rule or any(kind in peer and selects(peer[kind], labels) for peer in rule["from"]))
        for policy in of_kind(objects, "NetworkPolicy").values()
        if selects(policy["spec"]["podSelector"], callee)
        for rule in policy["spec"].get("ingress", ())
    )


def test_every_service_has_a_deployment_a_budget_and_time_to_finish(objects, tmp_path):
    settings = settings_of(services(objects)["gateway"], tmp_path)
    assert sorted(services(objects)) == sorted(catalogue.names(settings))
    assert settings.store.replicas == of_kind(objects, "StatefulSet")["nats"]["spec"]["replicas"] == 3
    for name in catalogue.names(settings):
        deployment, budget = (
            of_kind(objects, kind)[name.replace(".", "-")] for kind in ("Deployment", "PodDisruptionBudget")
        )
        assert budget["spec"]["selector"] == deployment["spec"]["selector"]
        assert pod_of(deployment)["terminationGracePeriodSeconds"] >= settings.delivery.grace + 10
    assert [name for name, each in services(objects).items() if "MOOT_API_KEYS" in each.env] == ["gateway"]


def test_secrets_are_only_in_secrets_and_agree(objects):
    pods = {each.name: each for each in from_manifests(objects)}
    env = pods["graph-0"].env
    assert pods["neo4j-0"].env["NEO4J_AUTH"] == f"neo4j/{urlsplit(env['MOOT_NEO4J_URL']).password}"
    assert pods["model-0"].env["MOOT_MODEL_KEY"] == env["MOOT_MODEL_KEY"]
    secrets = {secret for pod in pods.values() for secret in re.findall(r"[0-9a-f]{48}", str(pod.env))}
    public = str([each for each in objects if each["kind"] != "Secret"])
    assert len(secrets) == 6
    assert not any(secret in public for secret in secrets)


def test_the_network_lets_through_what_is_used_and_no_more(objects, tmp_path):
    labels = {n: labels_of(c) for n, c in of_kind(objects, "Deployment", "StatefulSet").items()}
    worker = services(objects)["research"]
    urls = [worker.env[f"MOOT_{store}_URL"] for store in ("CHROMA", "NEO4J", "SEARXNG")]
    urls += [*worker.env["MOOT_NATS_URL"].split(","), settings_of(worker, tmp_path).model("default").api_base]
    for url in map(urlsplit, urls):
        name = url.hostname.rpartition(".")[2]
        assert url.port in [port["port"] for port in of_kind(objects, "Service")[name]["spec"]["ports"]]
        assert admits(objects, labels["research"], labels[name], url.port)
        for stranger in (labels["searxng"], "default", "keda", "monitoring"):
            assert not admits(objects, stranger, labels[name], url.port)
    for caller, callee, port in [
        ("keda", "nats", 8222),
        ("monitoring", "math", 8000),
        ("default", "gateway", 8000),
    ]:
        assert admits(objects, caller, labels[callee], port)
    assert admits(objects, labels["nats"], labels["nats"], 6222)
    assert not admits(objects, labels["research"], labels["nats"], 8222)
    assert not admits(objects, "default", labels["math"], 8000)


def test_without_the_bundled_parts_the_users_own_are_used(checkout):
    top = checkout / "deploy/k8s"
    edit(top / "kustomization.yaml", "  - components/", "  # - components/")
    (top / "secrets").mkdir()
    (top / "secrets/outside.env").write_text("MOOT_CHROMA_URL=https://vectors.example.com\n")
    objects = manifests(checkout)
    assert {each.image for each in from_manifests(objects)} == {"moot", "nats"}
    assert not of_kind(objects, "ScaledObject", "Ingress")
    env = services(objects)["ingest"].env
    assert env["MOOT_CHROMA_URL"] == "https://vectors.example.com"
    assert not {"MOOT_NEO4J_URL", "MOOT_EXPERTS_ON_DEMAND"} & env.keys()


def test_an_expert_is_added_as_the_docs_say(checkout, tmp_path):
    name = "tax-law"
    top = switch_on_every_component(checkout) / "deploy/k8s"
    text = (ROOT / "docs/deployment.md").read_text().partition("### Adding an expert")[2]
    table, kustomization = re.findall(r"```\w+\n(.*?)```", text.replace("law", name), re.DOTALL)[:2]
    edit(top / "moot.toml", "[store]", f"{table}\n[store]")
    (top / "experts" / name).mkdir()
    (top / "experts" / name / "kustomization.yaml").write_text(kustomization)
    edit(top / "kustomization.yaml", "  - experts/code\n", f"  - experts/code\n  - experts/{name}\n")
    edit(top / "kustomization.yaml", "namespace: moot", "namespace: answers")
    objects = manifests(checkout)
    catalogue.check(settings_of(services(objects)[f"expert.{name}"], tmp_path), f"expert.{name}")
    scaler = of_kind(objects, "ScaledObject")[f"expert-{name}"]["spec"]
    assert "replicas" not in of_kind(objects, "Deployment")[scaler["scaleTargetRef"]["name"]]["spec"]
    trigger = scaler["triggers"][0]["metadata"]
    assert trigger["consumer"] == f"expert_{name}_task"
    assert trigger["natsServerMonitoringEndpoint"] == "nats.answers.svc:8222"
