"""Fallback models, and the limit on a back end's calls."""

import asyncio
import threading

import pytest

from moot_contracts import subjects
from moot_contracts.hints import CHUNK_STAGE
from tests.support.deployment import chunks, eventually, text_of
from tests.support.model_server import FOR_EVER, ModelServer, Say
from tests.support.overlap import in_company, most_at_once


@pytest.fixture
def spare(moot):
    with ModelServer() as server:
        server.script["expert"] = "The spare's answer."
        moot.config["models"]["spare"] = {"name": "openai/spare", "api_base": server.url, "context": 512}
        moot.config["models"]["default"]["fallbacks"] = ["spare"]
        yield server


async def test_a_fallback_stands_in_for_a_model_that_fails(moot, model, spare):
    await moot.start()
    assert (await moot.ask("Hello"))["final_answer"] == "A scripted answer."
    for fault in (Say("busy", status=503), Say("no such model", status=404)):
        model.script["expert"] = fault
        state = await moot.ask("Hello")
        assert (state["status"], state["final_answer"]) == ("completed", "The spare's answer.")
        assert "openai/spare stood in" in state["notes"][0]
    assert len(spare.calls) == 2


async def test_a_silent_model_is_replaced_and_a_slow_writer_is_not(moot, model, spare):
    moot.config["models"]["default"]["patience"] = 4
    await moot.start()
    await moot.ask("Hello")  # the first call of a process holds it up with imports
    spare.calls.clear()
    patience_over = threading.Event()
    writing = Say("One two three four", stall_after=1, resume=patience_over)
    model.script["expert"] = lambda call: writing if call.last == "Slow" else Say("Late", wait=FOR_EVER)
    slow = await moot.ask("Slow", mode="direct", wait=False)
    await eventually(lambda: model.calls[-1].last == "Slow")
    state = await moot.ask("Hello")
    assert (state["status"], state["final_answer"]) == ("completed", "The spare's answer.")
    assert "openai/spare stood in" in state["notes"][0]
    patience_over.set()
    assert ((await moot.ended(slow["id"]))["final_answer"], len(spare.calls)) == ("One two three four", 1)


async def test_no_answer_is_spliced(moot, model, spare):
    passed_on = []

    def broken(_):
        passed_on.append(threading.Event())
        return Say("One two three four", stall_after=2, resume=passed_on[-1], drop_after=2)

    async def hear(chunk):
        if b" two" in chunk.data:
            passed_on[-1].set()

    model.script["expert"] = broken
    await moot.start()
    await moot.host.connection.subscribe(subjects.live(subjects.pattern(CHUNK_STAGE)), cb=hear)
    async with moot.chat_stream("Hello") as response:
        events = [event async for event in chunks(response)]
    assert (text_of(events), "error" in events[-1], spare.calls) == ("One two", True, [])


async def test_a_prompt_is_cut_for_a_smaller_fallback_and_all_faults_are_named(moot, model, spare):
    model.script["expert"] = Say("first fault", status=404)
    await moot.start()
    await moot.ask("word " * 1500, mode="direct")
    assert len(spare.calls[0].last) < len(model.calls[0].last) / 3
    spare.script["expert"] = Say("second fault", status=404)
    message = (await moot.ask("Hello"))["error"]["message"]
    assert ("first fault" in message, "second fault" in message) == (True, True)


async def test_a_back_ends_limit_holds_across_replicas_and_services(moot, model):
    moot.config["models"]["default"]["concurrency"] = 2
    model.script["expert"] = in_company("Done.", wait=0.2)
    await moot.start()
    for _ in range(2):
        await moot.start("expert.general", "expert.code")
    questions = ["Hello", "Write a Python function that sorts a list"] * 6
    states = await asyncio.gather(*map(moot.ask, questions))
    assert ({state["status"] for state in states}, await most_at_once(model.calls)) == ({"completed"}, 2)


async def test_a_slot_outlasts_the_ack_wait_and_comes_back_when_its_run_is_cancelled(moot, model):
    moot.config["models"]["default"]["concurrency"] = 1
    moot.config["delivery"]["ack_wait"] = 4.5  # a heartbeat may be 3 s late
    model.script["expert"] = lambda call: Say("Done.", wait=FOR_EVER if call.last == "Stay" else 0)
    await moot.start()
    await moot.start("expert.general")
    await moot.ask("Hello", mode="direct")  # the first call of a process holds it up with imports
    model.calls.clear()
    first = await moot.ask("Stay", mode="direct", wait=False)
    await eventually(lambda: model.calls)
    second = await moot.ask("Next", mode="direct", wait=False)
    await asyncio.sleep(6.5)
    assert len(model.calls) == 1
    await moot.http.post(f"/v1/runs/{first['id']}/cancel")
    assert (await moot.ended(second["id"]))["final_answer"] == "Done."
