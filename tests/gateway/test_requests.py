"""What the gateway refuses, and from whom."""

import json

import pytest

from moot_gateway.app import bind
from moot_runtime.errors import SetupError

CHAT, RUNS = "/v1/chat/completions", "/v1/runs"
HELLO = {"model": "moot", "messages": [{"role": "user", "content": "Hello"}]}
IMAGE = [{"role": "user", "content": [{"type": "image_url", "image_url": {"url": "data:,"}}]}]

MALFORMED = [
    (CHAT, "{not json", 400, "not valid JSON"),
    (CHAT, "[" * 100_000, 413, "nests more than 64"),
    (CHAT, "", 400, "body"),
    (CHAT, [], 400, "body"),
    (CHAT, {"model": "moot"}, 400, "messages: Field required"),
    (CHAT, HELLO | {"messages": []}, 400, "messages"),
    (CHAT, HELLO | {"messages": [{"role": "wizard", "content": "x"}]}, 400, "messages.0.role"),
    (CHAT, HELLO | {"messages": [{"role": "user", "content": 7}]}, 400, "messages.0.content"),
    (CHAT, HELLO | {"messages": [{"role": "user", "content": "\ud800"}]}, 400, "messages.0.content"),
    (CHAT, HELLO | {"messages": [{"role": "system", "content": "x"}]}, 400, "no question"),
    (CHAT, HELLO | {"messages": IMAGE}, 400, "a data:image/…;base64 URL"),
    (CHAT, HELLO | {"messages": HELLO["messages"] * 10_001}, 400, "at most 10000 items"),
    (RUNS, dict.fromkeys(map(str, range(101))), 400, "more than 100 fields"),
    (CHAT, HELLO | {"temperature": float("nan")}, 400, "temperature"),
    (CHAT, HELLO | {"stop": "\ud800"}, 400, "stop"),
    (CHAT, HELLO | {"n": 2}, 400, "`n`"),
    (CHAT, HELLO | {"response_format": {"type": "json_schema"}}, 400, "response_format"),
    (CHAT, HELLO | {"model": "\ud800"}, 400, "model"),
    (RUNS, {}, 400, "either `query` or `messages`"),
    (RUNS, {"query": " "}, 400, "no question"),
    (RUNS, {"query": "\ud800"}, 400, "query"),
    (RUNS, {"query": "x", "mode": "fast"}, 400, "mode"),
    (RUNS, {"query": "x", "mode": "research", "without": ["research"]}, 400, "without research"),
    (RUNS, {"query": "x", "deadline": 5}, 400, "deadline"),
    (RUNS, {"query": "x", "deadline_seconds": 0}, 400, "deadline_seconds"),
    (RUNS, {"query": "x", "without": ["a.>"]}, 400, "without"),
    (RUNS, {"query": "x", "without": ["maths"]}, 400, "name only these: expert.code"),
    ("/v1/nothing", {}, 404, "/v1/nothing"),
]


async def test_malformed_requests_are_refused_in_openais_shape(moot, model):
    await moot.start("gateway")
    for path, body, status, cause in MALFORMED:
        content = body if isinstance(body, str) else json.dumps(body)
        response = await moot.http.post(path, content=content, headers={"Content-Type": "application/json"})
        error = response.json()["error"]
        assert (response.status_code, set(error)) == (status, {"message", "type", "param", "code"}), content[
            :80
        ]
        assert cause in error["message"]
    form = await moot.http.post(CHAT, content=json.dumps(HELLO), headers={"Content-Type": "text/plain"})
    assert "Content-Type: application/json" in form.json()["error"]["message"]
    for run_id in ("a.*", "a b", "%3E", "a%0A"):
        assert (await moot.http.get(f"{RUNS}/{run_id}")).status_code == 400
    assert (await moot.http.get(RUNS)).json()["data"] == []


async def test_a_body_over_the_limit_is_refused_with_or_without_a_length(moot):
    moot.config["limits"] = {"request_bytes": 1000}
    await moot.start("gateway")

    async def endless():
        for _ in range(20):
            yield b" " * 100

    for content in (b" " * 2000, endless()):
        response = await moot.http.post(RUNS, content=content, headers={"Content-Type": "application/json"})
        assert (response.status_code, response.json()["error"]["code"]) == (413, "request_too_large")


async def test_without_keys_only_local_callers_are_served(moot):
    await moot.start("gateway")
    for headers in ({"Origin": "http://elsewhere.test"}, {"Host": "elsewhere.test"}, {"Origin": "null"}):
        assert (await moot.http.get(RUNS, headers=headers)).status_code == 403
    assert (await moot.http.get(RUNS, headers={"Origin": moot.url})).status_code == 200
    with pytest.raises(SetupError, match="MOOT_API_KEYS"):
        bind(moot.settings(), "0.0.0.0", 0)


async def test_runs_and_idempotency_keys_belong_to_their_owner(moot):
    moot.env["MOOT_API_KEYS"] = "a:old-secret,a:new-secret,b:other-secret"
    await moot.start()
    a, rotated, b = ({"Authorization": f"Bearer {key}-secret"} for key in ("old", "new", "other"))
    assert (await moot.http.get(RUNS)).status_code == 401
    assert (await moot.http.get("/healthz")).status_code == 200
    run = await moot.ask("Hello", headers=a | {"Idempotency-Key": "k"})
    path = f"{RUNS}/{run['id']}"
    for method, suffix in (("GET", ""), ("GET", "/events"), ("POST", "/cancel"), ("DELETE", "")):
        assert (await moot.http.request(method, path + suffix, headers=b)).status_code == 404
    assert (await moot.http.get(RUNS, headers=b)).json()["data"] == []
    assert (await moot.http.get(path, headers=rotated)).json() == run
    assert (await moot.ask("Hello", headers=b | {"Idempotency-Key": "k"}))["id"] != run["id"]
    assert "secret" not in "".join([e.message.model_dump_json() for e in await moot.host.log.walk(run["id"])])
