"""Metrics and logs, and that no secret gets into them or anywhere else."""

import json
from collections import Counter

from prometheus_client.parser import text_string_to_metric_families

from tests.support.collector import Collector
from tests.support.deployment import eventually
from tests.support.model_server import FOR_EVER, Say

KEY, MODEL_KEY, PASSWORD = "key-of-the-user", "key-of-the-model", "password-of-the-engine"
AS_ANN = {"Authorization": f"Bearer {KEY}"}


async def scrape(moot):
    families = text_string_to_metric_families((await moot.http.get("/metrics")).text)
    return Counter({(s.name, *sorted(s.labels.values())): s.value for f in families for s in f.samples})


async def test_metrics_count_steps_errors_tokens_hits_and_backlog(moot, model):
    await moot.start(plus=["cache"])
    before = await scrape(moot)
    question = "What is the capital of Australia?"
    assert [(await moot.ask(question))["cache_hit"] for _ in range(2)] == [False, True]
    model.script["expert"] = Say("gone", status=404)
    await moot.ask("Why is the sky blue?")
    gained = await scrape(moot) - before
    assert gained["moot_step_seconds_count", "expert.general"] == 2
    assert gained["moot_errors_total", "expert.general", "model_error"] == 1
    assert gained["moot_model_tokens_total", "completion", "openai/scripted"] == 3
    assert gained["moot_run_seconds_count", "auto", "completed"] == 2
    assert (gained["moot_cache_hits_total",], gained["moot_http_requests_total", "/v1/runs", "200"]) == (1, 3)
    model.script["expert"] = Say("Late", wait=FOR_EVER)
    for _ in range(10):
        await moot.ask("Hello", mode="direct", wait=False)

    async def backlog_is_shown():
        return (await scrape(moot))["moot_backlog", "expert.general"] == 10

    await eventually(backlog_is_shown)


async def test_metrics_need_a_key_from_beyond_the_private_network(moot):
    moot.env["MOOT_API_KEYS"] = f"ann:{KEY}"
    await moot.start("gateway")
    proxied = {"X-Forwarded-For": "10.1.2.3"}
    replies = [await moot.http.get("/metrics", headers=each) for each in ({}, proxied, proxied | AS_ANN)]
    assert [reply.status_code for reply in replies] == [200, 401, 200]


async def test_logs_are_json_with_run_and_trace_and_no_secret_is_anywhere(moot, model):
    model.script["expert"] = Say(f"Bad request with {MODEL_KEY} via http://u:{PASSWORD}@proxy", status=400)
    moot.config["models"]["default"]["api_key_env"] = "FOR_THE_MODEL"
    moot.config["logs"] = {"level": "debug"}
    engine = model.url.replace("//", f"//user:{PASSWORD}@")
    moot.env |= {"MOOT_API_KEYS": f"ann:{KEY}", "FOR_THE_MODEL": MODEL_KEY, "MOOT_SEARXNG_URL": engine}
    with Collector() as collector:
        process = await moot.spawn("serve", "--port", "0", OTEL_EXPORTER_OTLP_ENDPOINT=collector.url)
        state = await moot.ask("What is the latest news about Orm?", headers=AS_ANN)
        process.terminate()
        await process.wait()
    assert (state["status"], set(state["missing"])) == ("failed", {"research", "expert.general"})
    [log] = moot.folder.glob("process-*.log")
    lines = [json.loads(line) for line in log.read_text().splitlines() if line.startswith("{")]
    [warning] = [line for line in lines if "gave up" in line["message"]]
    assert (warning["run_id"], warning["trace_id"]) == (state["id"], state["trace_id"])
    stored = [file.read_bytes() for file in moot.folder.rglob("*") if file.suffix in (".blk", ".log")]
    everything = b" ".join([*stored, json.dumps(state).encode(), repr(collector.spans).encode()])
    assert collector.spans
    assert [secret for secret in (KEY, MODEL_KEY, PASSWORD) if secret.encode() in everything] == []
