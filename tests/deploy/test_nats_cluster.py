"""The manifests' own NATS cluster, with services that have the manifests' own settings."""

import contextlib

import pytest

from moot import joining
from moot_runtime.errors import Unreachable
from moot_runtime.settings import load
from tests.deploy.rendering import of_kind
from tests.deploy.stage import Stage
from tests.deploy.workloads import from_manifests
from tests.support.deployment import SPINE, eventually

NODES = ["nats-0", "nats-1", "nats-2"]


def consumers_in(report, name):
    """A node that is behind the others may not have the stream or its consumers yet."""
    for account in report.get("account_details", ()):
        for stream in account.get("stream_detail", ()):
            if stream["name"] == name:
                yield from filter(None, stream.get("consumer_detail", ()))


async def lag_as_keda_reads_it(stage, trigger):
    """From the consumer's leader, which it finds through the routes and the headless Service."""
    endpoint, port = trigger["natsServerMonitoringEndpoint"].split(":")
    names = {address: host for host, address in stage.hosts.items()}
    server = (await stage.http.get(f"http://{stage.addresses[NODES[0]]}:{port}/varz")).json()
    assert not server.get("connect_urls")
    for route in server["cluster"]["urls"]:
        node = names[route.partition(":")[0]].partition(".")[0]
        address = stage.hosts[f"{node}.{endpoint}".removesuffix(".moot.svc")]
        query = {"acc": trigger["account"], "consumers": "true", "config": "true"}
        report = (await stage.http.get(f"http://{address}:{port}/jsz", params=query)).json()
        for consumer in consumers_in(report, trigger["stream"]):
            if (consumer["name"], consumer.get("cluster", {}).get("leader")) == (trigger["consumer"], node):
                return consumer["num_pending"] + consumer["num_ack_pending"]
    return None


async def test_a_sleeping_expert_is_woken_by_its_backlog_on_the_cluster(objects, moot, model, tmp_path):
    stage = Stage(tmp_path, from_manifests(objects), elsewhere={"http://model:8000/v1": model.url})
    async with contextlib.aclosing(stage):
        await stage.start(*NODES)
        env = {k: v for k, v in stage.environment("planner-0").items() if k.startswith("MOOT_")}
        url = moot.env["MOOT_NATS_URL"] = env["MOOT_NATS_URL"]
        settings = load(env)
        await joining.await_bus(settings, url)
        await stage.until_healthy(*NODES)

        async def is_told_to_log_in():
            """Every try must be refused, but a reset may overtake the server's reason."""
            with pytest.raises(Unreachable) as refusal:
                async with joining.visit(f"nats://{joining.places(url).split(', ')[0]}"):
                    pass
            return "Authorization" in str(refusal.value)

        await eventually(is_told_to_log_in)

        moot.config |= settings.model_dump(include={"store", "experts_on_demand"})
        stop_spine = await moot.start(*SPINE)
        scalers = of_kind(objects, "ScaledObject")
        triggers = {name: each["spec"]["triggers"][0]["metadata"] for name, each in scalers.items()}

        async def lags_are(**wanted):
            lags = {
                n.removeprefix("expert-"): await lag_as_keda_reads_it(stage, t) for n, t in triggers.items()
            }
            return lags == {"general": 0, "code": 0, "writing": 0, "reasoning": 0} | wanted

        await eventually(lags_are)
        run = await moot.ask("Write a Python function that merges two sorted lists", wait=False)
        await eventually(lambda: lags_are(code=1))
        stop_expert = await moot.start("expert.code")
        assert (await moot.ended(run["id"]))["final_answer"] == "A scripted answer."
        await eventually(lags_are)
        await stop_expert()
        await stop_spine()
