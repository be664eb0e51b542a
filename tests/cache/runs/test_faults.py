"""Twins in flight, replicas, and a cache or a Chroma that is not there."""

import asyncio

from moot_contracts.messages import Asked, Held
from moot_runtime.node import Node, Service
from tests.cache.runs.asking import QUESTION, REWORDED, entries, filed, hits, start, start_cache
from tests.support.branches import gone
from tests.support.clock import stopped_clock
from tests.support.deployment import eventually
from tests.support.model_server import FOR_EVER, Say


async def test_twins_on_two_replicas_cost_one_answer_and_stay_their_own_runs(moot, model, served):
    model.script["expert"] = Say("Canberra.", wait=0.5)
    stop = await start(moot)
    await moot.start("cache")
    states = await asyncio.gather(*(moot.ask(QUESTION) for _ in range(8)))
    assert len(model.of("expert")) == 1 and len({state["id"] for state in states}) == 8
    assert sorted(state["cache_hit"] for state in states) == [False] + [True] * 7
    assert {state["final_answer"] for state in states} == {"Canberra."}
    await filed(moot)
    assert all([await hits(moot, REWORDED) for _ in range(4)])
    await stop()
    assert await hits(moot, REWORDED)


async def test_a_twin_goes_on_alone_when_the_first_is_slow_or_cancelled(moot, model):
    moot.config["cache"]["wait"] = 20
    model.script["expert"] = lambda _: Say("Canberra.", wait=FOR_EVER if len(model.of("expert")) == 1 else 0)
    await start(moot)
    first = await moot.ask(QUESTION, wait=False)
    await eventually(lambda: model.of("expert"))
    with stopped_clock() as clock:
        second = await moot.ask(QUESTION, wait=False)
        await eventually(lambda: moot.host.log.get(Held, second["id"]))
        clock.now += 19.5  # the cache gives up a second before the planner would
        alone = await moot.ended(second["id"])
    assert (alone["final_answer"], alone["cache_hit"]) == ("Canberra.", False)
    assert (alone["agent_history"][0]["outcome"], alone["notes"]) == ("held", [])
    heir = await moot.ask(QUESTION, wait=False)
    await eventually(lambda: moot.host.log.get(Held, heir["id"]))
    assert (await moot.state(heir["id"]))["current_agent"] == "cache"
    await moot.http.post(f"/v1/runs/{first['id']}/cancel")
    assert (await moot.ended(heir["id"]))["final_answer"] == "Canberra."


async def test_a_cache_that_is_silent_broken_or_gone_stops_no_run(moot, monkeypatch):
    async def look_up(asked, step):
        if "broken" in asked.conversation.turns[0].content:
            raise RuntimeError
        if "held" in asked.conversation.turns[0].content:
            await step.store(Held(run=asked.run, behind="another", until=asked.lookup.by + 0.2))
        await asyncio.sleep(FOR_EVER)

    monkeypatch.setattr("moot_gateway.caching._PATIENCE", 1)
    moot.config["cache"] = {"timeout": 1}
    await moot.start()
    stop = await moot.start_own(Service("cache", [Node(Asked, look_up)]))
    await eventually(lambda: moot.host.roster.has("cache"))
    silent, held, broken = await asyncio.gather(
        *(moot.ask(f"Hello, {kind} one") for kind in ("silent", "held", "broken"))
    )
    assert [state["status"] for state in (silent, held, broken)] == ["completed"] * 3
    assert silent["notes"] == held["notes"] == ["planner: the cache did not reply in time"]
    await stop()
    await gone(moot, "cache")
    assert (await moot.ask(QUESTION))["agent_history"][0]["node"] == "planner"


async def test_with_chroma_hung_or_down_questions_are_answered_and_it_catches_up(moot, served):
    moot.config["cache"]["timeout"] = 1
    stop = await start(moot)
    with served.hung():
        state = await moot.ask("How do I fix a bike?")
    assert state["status"] == "completed" and "Chroma took more than 1 s" in state["notes"][0]
    await filed(moot)
    await stop()
    moot.config["cache"]["timeout"] = 30  # from here on Chroma is never slow, whatever the machine does
    await start_cache(moot)
    served.stop()
    state = await moot.ask(QUESTION)
    assert state["status"] == "completed" and "cannot be used" in state["notes"][0]
    assert await hits(moot, QUESTION)
    await asyncio.to_thread(served.start)
    assert await entries(moot) == 2
    assert await hits(moot, REWORDED)


async def test_switched_off_it_keeps_nothing(moot):
    moot.config["cache"]["enabled"] = False
    await start(moot)
    assert not await hits(moot, QUESTION) and not await hits(moot, QUESTION)
