"""Stated limits, and a disk that fills up."""

import json
import shutil
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from moot_gateway import nesting
from moot_runtime.errors import Refused
from moot_runtime.log.topology import RUNS
from tests.support.deployment import eventually


@given(st.integers(55, 75), st.text('[]{}"\\a'))
def test_only_brackets_outside_strings_nest(depth, text):
    value = text
    for level in range(depth):
        value = [text, value] if level % 2 else {text: value}
    if depth <= nesting.DEEPEST:
        nesting.check(json.dumps(value).encode())
    else:
        with pytest.raises(Refused, match="nests"):
            nesting.check(json.dumps(value).encode())


async def test_deep_or_crowded_bodies_get_413_and_a_long_conversation_works(moot, model):
    await moot.start()
    for body in ("[" * 100_000, f"[{'[],' * 600_000}[]]"):
        reply = await moot.http.post("/v1/runs", content=body, headers={"Content-Type": "application/json"})
        assert (reply.status_code, reply.json()["error"]["code"]) == (413, "request_too_large")
    turns = [{"role": role, "content": "[{" * 500} for role in ("assistant", "user") * 1500]
    assert (await moot.ask(messages=turns, mode="direct"))["status"] == "completed"


async def test_a_nearly_full_disk_refuses_new_runs(moot, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=2**20))
    await moot.bus()
    url = moot.env.pop("MOOT_NATS_URL")
    monkeypatch.setattr(moot, "bus", lambda: eventually(lambda: url))  # as for an embedded server
    await moot.start("gateway")
    reply = await moot.http.post("/v1/runs", json={"query": "Hello"})
    assert (reply.status_code, "disk" in reply.json()["error"]["message"]) == (507, True)


async def test_a_server_with_no_room_gives_507(moot):
    await moot.start("gateway")
    js = moot.host.connection.jetstream()
    await js.update_stream((await js.stream_info(RUNS)).config.evolve(max_bytes=100, discard="new"))
    reply = await moot.http.post("/v1/runs", json={"query": "Hello", "wait": False})
    assert (reply.status_code, reply.json()["error"]["code"]) == (507, "store_full")
