"""Fallback models, and the limit on a back end's calls."""

import asyncio

import pytest

from tests.support.deployment import chunks, eventually, text_of
from tests.support.model_server import FOR_EVER, ModelServer, Say


@pytest.fixture
def spare(moot):
    with ModelServer() as server:
        server.script["expert"] = "The spare's answer."
        moot.config["models"]["spare"] = {"name": "openai/spare", "api_base": server.url, "context": 512}
        moot.config["models"]["default"] |= {"fallbacks": ["spare"], "patience": 1}
        yield server


def most_at_once(calls):
    return max(sum(other.started <= call.started < other.ended for other in calls) for call in calls)


async def test_a_fallback_stands_in_for_a_model_that_fails_or_is_silent(moot, model, spare):
    await moot.start()
    assert (await moot.ask("Hello"))["final_answer"] == "A scripted answer."
    for fault in (Say("busy", status=503), Say("no such model", status=404), Say("Late", wait=FOR_EVER)):
        model.script["expert"] = fault
        state = await moot.ask("Hello")
        assert (state["status"], state["final_answer"]) == ("completed", "The spare's answer.")
        assert "openai/spare stood in" in state["notes"][0]
    assert len(spare.calls) == 3


async def test_a_slow_writer_is_not_replaced_and_no_answer_is_spliced(moot, model, spare):
    model.script["expert"] = Say("One two three four", pace=0.4)
    await moot.start()
    assert (await moot.ask("Hello"))["final_answer"] == "One two three four"
    model.script["expert"] = Say("One two three four", drop_after=2, pace=0.02)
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
    model.script["expert"] = Say("Done.", wait=0.2)
    await moot.start()
    for _ in range(2):
        await moot.start("expert.general", "expert.code")
    questions = ["Hello", "Write a Python function that sorts a list"] * 6
    states = await asyncio.gather(*map(moot.ask, questions))
    assert ({state["status"] for state in states}, most_at_once(model.calls)) == ({"completed"}, 2)


async def test_a_slot_outlasts_the_ack_wait_and_comes_back_when_its_run_is_cancelled(moot, model):
    moot.config["models"]["default"]["concurrency"] = 1
    moot.config["delivery"]["ack_wait"] = 0.6
    model.script["expert"] = lambda call: Say("Done.", wait=FOR_EVER if call.last == "Stay" else 0)
    await moot.start()
    await moot.start("expert.general")
    first = await moot.ask("Stay", mode="direct", wait=False)
    await eventually(lambda: model.calls)
    second = await moot.ask("Next", mode="direct", wait=False)
    await asyncio.sleep(1.5)
    assert len(model.calls) == 1
    await moot.http.post(f"/v1/runs/{first['id']}/cancel")
    assert (await moot.ended(second["id"]))["final_answer"] == "Done."
