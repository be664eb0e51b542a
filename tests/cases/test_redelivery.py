"""Retries, hand-overs and stops, against a real nats-server."""

import asyncio
import threading
import time

import nats.errors
import pytest

from moot_contracts.messages import Task
from moot_contracts.subjects import subject
from moot_runtime.log.runlog import RunLog
from tests.support.branches import gone, offered, own_branch
from tests.support.deployment import EXPERTS, chunks, eventually, text_of
from tests.support.model_server import Say

STORY = " ".join(f"word{n}" for n in range(20))


@pytest.mark.parametrize(("retry", "continues"), [(STORY, True), ("Something else entirely.", False)])
async def test_a_retry_continues_a_stream_or_ends_it_with_an_error(moot, model, retry, continues):
    events, seen = [], threading.Event()
    broken = Say(STORY, stall_after=10, resume=seen, drop_after=10)
    model.script["expert"] = lambda _: broken if len(model.calls) == 1 else retry
    await moot.start()
    async with moot.chat_stream("Hello") as response:
        async for event in chunks(response):
            events.append(event)
            if text_of([event]) == " word9":
                seen.set()
    run_id = response.headers["x-moot-run-id"]
    assert (await moot.ended(run_id))["final_answer"] == retry
    if continues:
        assert text_of(events) == STORY
    else:
        assert STORY.startswith(text_of(events))
        assert run_id in events[-1]["error"]["message"]


async def test_an_unreadable_message_ends_its_run_and_blocks_nothing(moot, model):
    await moot.start(minus=["expert.general", "expert.code", "expert.writing", "expert.reasoning"])
    run = await moot.ask("Hello", wait=False)
    await moot.host.log.records.put(subject(run["id"], "result", "t1"), b'{"version": 2}')
    await moot.host.log.records.put(subject("nobody", "asked"), b"\xff not JSON")
    state = await moot.ended(run["id"])
    assert (state["status"], state["error"]["code"]) == ("failed", "unreadable_message")
    await moot.start(*EXPERTS)
    assert (await moot.ask("Hello"))["status"] == "completed"


async def test_a_node_that_always_raises_is_retried_with_back_off_and_then_given_up(moot, model):
    tries = []

    async def broken(task: Task, step):
        tries.append(time.monotonic())
        raise KeyError("what the user asked")

    moot.config["delivery"]["backoff"] = 0.1
    await moot.start(minus=EXPERTS)
    await moot.start_own(own_branch("expert.broken", broken))
    await offered(moot, "expert.broken")
    state = await moot.ask("Hello")
    assert (state["status"], state["error"]["code"], len(tries)) == ("failed", "internal_error", 3)
    assert "KeyError" in state["error"]["message"]
    assert "what the user asked" not in state["error"]["message"]
    assert tries[2] - tries[1] >= 0.39


async def test_a_redelivered_question_reuses_the_stored_plan(moot, model, monkeypatch):
    write, lost = RunLog.write, []

    async def losing_the_first_task(log, message, *cause):
        if isinstance(message, Task) and not lost:
            lost.append(message)
            raise nats.errors.TimeoutError
        return await write(log, message, *cause)

    monkeypatch.setattr(RunLog, "write", losing_the_first_task)
    await moot.start()
    state = await moot.ask("Why is ice slippery?", mode="deep")
    assert (state["status"], len(lost)) == ("completed", 1)
    assert model.roles == ["judge", "expert", "expert", "merger", "critic"]


@pytest.mark.parametrize(("grace", "calls"), [(30, 1), (0, 2)])
async def test_a_stopping_worker_finishes_or_hands_back_its_work(moot, model, grace, calls):
    moot.config["delivery"]["ack_wait"] = 600
    may_end = threading.Event()
    model.script["expert"] = Say("Done.", stall_after=0, resume=may_end)
    await moot.start(minus=EXPERTS)
    stop = await moot.start("expert.general")
    run = await moot.ask("Hello", wait=False)
    await eventually(lambda: model.calls)
    stopping = asyncio.create_task(stop(grace))
    await gone(moot, "expert.general")
    await asyncio.wait([stopping], timeout=0.5 if grace else None)
    may_end.set()
    await stopping
    await moot.start("expert.general")
    assert (await moot.ended(run["id"]))["final_answer"] == "Done."
    assert len(model.calls) == calls


async def test_a_declined_task_goes_to_thinking(moot, model):
    async def picky(task, step):
        return task.declined("Not for me.")

    await moot.start(minus=EXPERTS)
    await moot.start_own(own_branch("expert.picky", picky))
    await offered(moot, "expert.picky")
    state = await moot.ask("Hello")
    assert (state["status"], state["final_answer"]) == ("completed", "A reasoned answer.")


async def test_a_stopping_gateway_tells_its_streams_where_the_run_is(moot, model):
    stopped = threading.Event()
    model.script["expert"] = Say(STORY, stall_after=2, resume=stopped)
    await moot.start(minus=["gateway"])
    stop = await moot.start("gateway")
    async with moot.chat_stream("Hello") as response:
        await stop()
        stopped.set()
        events = [event async for event in chunks(response)]
    run_id = response.headers["x-moot-run-id"]
    assert run_id in events[-1]["error"]["message"]
    await moot.start("gateway")
    assert (await moot.ended(run_id))["final_answer"] == STORY


async def test_a_stream_handed_to_a_later_worker_is_not_spliced(moot, model):
    """The server counts this redelivery as a first one, so its count cannot tell the attempts apart."""
    model.script["expert"] = lambda _: Say("aa bb cc", stall_after=1) if len(model.calls) == 1 else "xx yy zz"
    await moot.start(minus=EXPERTS)
    stop = await moot.start("expert.general")
    events = []
    async with moot.chat_stream("Hello") as response:
        async for event in chunks(response):
            events.append(event)
            if text_of([event]) == "aa":
                await stop()
                await moot.start("expert.general")
    assert (text_of(events), events[-1]["error"]["code"]) == ("aa", "stream_interrupted")
