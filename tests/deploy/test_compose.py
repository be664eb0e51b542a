"""The Compose file as Compose reads it, and `make up`."""

import re
import subprocess

from moot import catalogue
from moot_runtime.settings import load
from tests.deploy.image import instructions
from tests.deploy.rendering import ROOT, make_up, of_kind, tool
from tests.deploy.workloads import pod_of


def test_every_service_is_there_and_can_be_scaled(config):
    settings = load({"MOOT_CONFIG": str(ROOT / "deploy/compose/moot.toml")})
    own = {s["command"][1]: s for s in config["services"].values() if s["image"].startswith("moot:")}
    assert sorted(own) == sorted(catalogue.names(settings))
    assert [name for name, service in own.items() if {"ports", "container_name"} & set(service)] == [
        "gateway"
    ]
    assert [name for name, service in own.items() if "MOOT_API_KEYS" in service["environment"]] == ["gateway"]
    assert {service["stop_grace_period"] for service in own.values()} == {"2m15s"}
    assert settings.delivery.grace < 135


def test_only_the_gateway_and_the_viewer_are_published_and_on_loopback(config):
    published = {name: p["host_ip"] for name, s in config["services"].items() for p in s.get("ports", ())}
    assert published == {"gateway": "127.0.0.1", "jaeger": "127.0.0.1"}


def test_images_are_pinned_and_the_same_as_in_kubernetes(config, objects):
    images = {service["image"] for service in config["services"].values()}
    assert all(re.search(r":\d+\.\d+\.\d+", image) for image in [*images, instructions("moot")[0][1]])
    pods = map(pod_of, of_kind(objects, "Deployment", "StatefulSet").values())
    assert {pod["containers"][0]["image"].removeprefix("registry.example.com/") for pod in pods} < images
    for service in config["services"].values():
        if build := service.get("build"):
            assert ("USER", "10001:10001") in instructions(build["target"])


def test_there_is_no_default_password(checkout):
    command = [tool("docker-compose"), "config"]
    refused = subprocess.run(command, cwd=checkout, env={}, capture_output=True, text=True)
    assert refused.returncode != 0
    assert "run make up" in refused.stderr
    assert not re.search(
        r"\$\{\w*(PASSWORD|SECRET|KEYS?)(?!:\?|\w)", (ROOT / "docker-compose.yml").read_text()
    )


def test_make_up_adds_the_missing_secrets_and_keeps_the_others(checkout):
    secrets = checkout / ".env"
    assert make_up(checkout)[:2] == ["compose build", "compose up --detach --wait"]
    first = secrets.read_text().splitlines()
    assert secrets.stat().st_mode & 0o777 == 0o600
    secrets.write_text("\n".join(first[:-1]))  # as an editor may leave it, with no last line end
    make_up(checkout)
    second = secrets.read_text().splitlines()
    assert second[:-1] == first[:-1]
    assert second[-1] != first[-1]
    assert all(re.fullmatch(r"\w+=(admin:)?[0-9a-f]{48}", line) for line in second)
