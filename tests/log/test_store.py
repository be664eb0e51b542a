"""Idempotency, listing, large bodies, retention and a full store."""

import asyncio

from moot_runtime.log.topology import BODIES_STREAM, RUNS
from tests.support.clock import stopped_clock
from tests.support.deployment import eventually
from tests.support.model_server import FOR_EVER, Say


async def count(moot, stream):
    return (await moot.host.connection.jetstream().stream_info(stream)).state.messages


async def test_one_idempotency_key_is_one_run(moot, model):
    await moot.start()
    key = {"Idempotency-Key": "order 66.*"}
    states = await asyncio.gather(*(moot.ask("Hello", headers=key) for _ in range(5)))
    states.append(await moot.ask("Hello", headers=key, wait=False))
    assert all(state == states[0] for state in states)
    assert len(model.calls) == len((await moot.http.get("/v1/runs")).json()["data"]) == 1
    assert (await moot.http.post("/v1/runs", json={"query": "Bye"}, headers=key)).status_code == 409


async def test_listing_pages_through_runs_of_two_gateways_newest_first(moot):
    await moot.start("gateway")
    first = moot.url
    await moot.start("gateway")
    asked = []
    for batch in range(4):
        posts = [
            moot.http.post(f"{url}/v1/runs", json={"query": f"batch {batch}", "wait": False})
            for url in (first, moot.url) * 4
        ]
        asked += [response.json()["id"] for response in await asyncio.gather(*posts)]
    listed, params = [], {"limit": 5}
    while params:
        page = (await moot.http.get("/v1/runs", params=params)).json()
        listed += page["data"]
        params = page["next"] and params | {"after": page["next"]}
    assert sorted(run["id"] for run in listed) == sorted(asked)
    assert [run["query"] for run in listed] == [f"batch {batch}" for batch in (3, 2, 1, 0) for _ in range(8)]


async def test_a_running_state_names_the_current_agent(moot, model):
    model.script["expert"] = Say(wait=FOR_EVER)
    await moot.start()
    run = await moot.ask("Hello", wait=False)
    await eventually(lambda: model.calls)
    state = await moot.state(run["id"])
    assert (state["status"], state["current_agent"]) == ("running", "expert.general")


async def test_a_finished_run_is_one_read(moot):
    await moot.start()
    state = await moot.ask("Why is ice slippery?", mode="deep")
    sent = moot.host.connection.stats
    reads = []
    for _ in range(5):  # the least of several, since workers talk on the same connection
        before = sent["out_msgs"]
        assert await moot.state(state["id"]) == state
        reads.append(sent["out_msgs"] - before)
    assert min(reads) == 1


async def test_bodies_beyond_the_payload_limit_pass_by_reference_and_are_erased(moot, model):
    moot.config["models"]["default"]["context"] = 4_000_000
    messages = [{"role": ("user", "assistant")[n % 2], "content": f"{n} " + "é" * 10_000} for n in range(101)]
    model.script["expert"] = "x" * 1_200_000
    await moot.start()
    state = await moot.ask(messages=messages, mode="direct")
    assert model.calls[0].body["messages"] == state["messages"] == messages
    assert state["final_answer"] == "x" * 1_200_000
    assert await moot.state(state["id"]) == state
    assert (await moot.host.connection.jetstream().stream_info(RUNS)).state.bytes < 20_000
    await moot.http.delete(f"/v1/runs/{state['id']}")
    assert (await count(moot, RUNS), await count(moot, BODIES_STREAM)) == (2, 0)


async def test_retention_removes_whole_finished_runs_and_no_others(moot, model):
    moot.config["store"] = {"retention_days": 1 / 86_400}
    model.script["expert"] = lambda call: Say("Hi.", wait=FOR_EVER if call.last == "Hello" else 0)
    await moot.start()
    long = "Why is ice slippery? " + "Do tell. " * 3000
    with stopped_clock(ago=60):
        unfinished = await moot.ask("Hello", wait=False)
        await eventually(lambda: model.calls)
        finished = await moot.ask(long, mode="deep", deadline_seconds=60)
        erased = await moot.ask("Good day", deadline_seconds=60)
        await moot.http.delete(f"/v1/runs/{erased['id']}")
    assert finished["status"] == "completed"

    async def gone():
        return not await moot.stored(finished["id"]) and not await moot.stored(erased["id"])

    await eventually(gone)
    assert [run["id"] for run in (await moot.http.get("/v1/runs")).json()["data"]] == [unfinished["id"]]
    assert (await count(moot, RUNS), await count(moot, BODIES_STREAM)) == (3, 0)


async def test_a_full_store_refuses_new_runs_and_finishes_the_others(moot, model):
    moot.config["store"] = {"max_bytes": 50_000}
    model.script["expert"] = Say("y" * 40_000, wait=0.5)
    await moot.start()
    run = await moot.ask("x" * 30_000, mode="direct", wait=False)
    refused = await moot.http.post("/v1/runs", json={"query": "x" * 30_000})
    assert (refused.status_code, refused.json()["error"]["code"]) == (507, "store_full")
    assert (await moot.ended(run["id"]))["status"] == "completed"
    await moot.http.delete(f"/v1/runs/{run['id']}")

    async def accepted():
        return (await moot.http.post("/v1/runs", json={"query": "Hello", "wait": False})).is_success

    await eventually(accepted)


async def test_twin_requests_leave_no_copy_of_a_long_question_on_disk_once_erased(moot, tmp_path):
    await moot.start()
    asking = [moot.ask("the-secret-word " * 20_000, headers={"Idempotency-Key": "k"}) for _ in range(3)]
    [run_id] = {state["id"] for state in await asyncio.gather(*asking)}
    assert len((await moot.http.get("/v1/runs")).json()["data"][0]["query"]) == 200
    await moot.http.delete(f"/v1/runs/{run_id}")
    assert await count(moot, BODIES_STREAM) == 0
    assert not [file for file in (tmp_path / "bus").rglob("*.blk") if b"the-secret-word" in file.read_bytes()]
