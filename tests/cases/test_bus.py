"""Faults of delivery, against a real nats-server."""

import asyncio
import threading

import pytest

from moot_contracts.messages import Result
from moot_contracts.subjects import subject
from moot_runtime.models.seam import Prompt, user
from tests.support.branches import offered, own_branch
from tests.support.clock import stopped_clock
from tests.support.deployment import EXPERTS, chunks, eventually, text_of
from tests.support.model_server import FOR_EVER, Say
from tests.support.overlap import in_company, most_at_once

STORY = " ".join(f"word{n}" for n in range(20))


async def has_stored(moot, run, *subjects):
    async def check():
        return set(subjects) <= set(await moot.stored(run["id"]))

    await eventually(check)


async def out_of_time(moot, *subjects):
    """The state of a deep run whose deadline comes soon after those messages are stored."""
    with stopped_clock(ago=39):
        run = await moot.ask("Why is ice slippery?", mode="deep", deadline_seconds=40, wait=False)
        await has_stored(moot, run, *subjects)
    return await moot.ended(run["id"])


async def test_a_duplicate_and_a_late_result_give_one_merge_and_one_answer(moot, model):
    tasks = []

    async def twice(task, step):
        await step.log.write(task.answered("First copy."))
        return task.answered("Second copy.")

    async def never(task, step):
        tasks.append(task)
        await asyncio.sleep(FOR_EVER)

    model.script["judge"] = '{"1": ["general", "twice", "never"]}'
    await moot.start()
    await moot.start("aggregator")
    await moot.start_own(own_branch("expert.twice", twice), own_branch("expert.never", never))
    await offered(moot, "expert.twice", "expert.never")
    with stopped_clock(ago=60):  # the branches' share of the time
        run = await moot.ask("Why is ice slippery?", mode="deep", deadline_seconds=100, wait=False)
        await has_stored(moot, run, "0.result.t1", "0.result.t2")
        await eventually(lambda: tasks)
    state = await moot.ended(run["id"])
    await moot.host.log.write(tasks[0].answered("Too late."))
    await asyncio.sleep(0.3)
    [merge] = model.of("merger")
    assert "First copy." in merge.last
    assert "Second copy." not in merge.last
    assert (state["status"], state["missing"]) == ("partial", ["expert.never"])
    assert state["final_answer"].startswith("A merged answer.\n\n[Missing: expert.never")
    assert await moot.state(state["id"]) == state
    stored = await moot.stored(state["id"])
    assert len(stored) == len(set(stored))


async def test_several_aggregators_join_each_run_once(moot, model):
    model.script["judge"] = '{"1": ["general", "code", "reasoning"]}'
    await moot.start()
    await moot.start("aggregator", "merger", "planner", *EXPERTS)
    await moot.start("aggregator")
    states = await asyncio.gather(*(moot.ask(f"Why is ice slippery? ({n})", mode="deep") for n in range(20)))
    assert {(state["status"], len(state["worker_results"])) for state in states} == {("completed", 3)}
    assert len(model.of("merger")) == 20


async def test_a_branch_of_many_steps_does_not_wait_for_a_slow_one(moot, model):
    """In a graph that runs in lock-step, the second step would wait for the slow branch."""
    slow_begun, steps_done = asyncio.Event(), asyncio.Event()

    async def slow(task, step):
        slow_begun.set()
        await steps_done.wait()
        return task.answered("Slow.")

    async def stepwise(task, step):
        await slow_begun.wait()
        for n in range(5):
            await step.ask("default", Prompt([user(f"step {n}")]))
        steps_done.set()
        return task.answered("Stepwise.")

    model.script["judge"] = '{"1": ["slow", "stepwise"]}'
    await moot.start()
    await moot.start_own(own_branch("expert.slow", slow), own_branch("expert.stepwise", stepwise))
    await offered(moot, "expert.slow", "expert.stepwise")
    state = await moot.ask("Why is ice slippery?", mode="deep", deadline_seconds=60)
    assert state["status"] == "completed"
    visits = {step["node"]: step for step in state["agent_history"]}
    assert visits["expert.slow"]["start"] < visits["expert.stepwise"]["end"]


async def test_a_call_longer_than_the_ack_wait_is_made_once(moot, model):
    """It takes more than one heartbeat, and each may be 3 s late."""
    moot.config["delivery"]["ack_wait"] = 4.5
    await moot.start()
    await moot.start(*EXPERTS)
    await moot.ask("Hello")  # the first call of a process holds it up with imports
    model.calls.clear()
    model.script["expert"] = Say("Worth the wait.", wait=6.5)
    assert (await moot.ask("Hello"))["final_answer"] == "Worth the wait."
    assert len(model.calls) == 1


async def test_a_replica_takes_no_more_than_it_has_slots_for(moot, model):
    moot.config["experts"] = {"general": {"slots": 1}}
    model.script["expert"] = in_company("Hi.", wait=0.5)
    await moot.start()
    await moot.start("expert.general")
    await asyncio.gather(*(moot.ask("Hello") for _ in range(4)))
    assert (len(model.calls), await most_at_once(model.calls)) == (4, 2)


async def test_with_no_merger_the_run_ends_at_its_deadline_with_what_there_is(moot, model):
    await moot.start(minus=["merger"])
    state = await out_of_time(moot, "0.merge._")
    assert (state["status"], state["missing"]) == ("partial", ["merger"])
    assert state["final_answer"].startswith("A scripted answer.\n\n[Missing: merger")
    assert state["ended_at"] >= state["deadline"]


@pytest.mark.parametrize(
    ("silent", "status", "waiting"),
    [
        ("planner", "failed", ["0.asked._"]),
        ("aggregator", "partial", ["0.result.t1", "0.result.t2"]),
        ("critic", "partial", ["0.drafted._"]),
    ],
)
async def test_the_watchdog_names_whichever_stage_is_silent(moot, silent, status, waiting):
    await moot.start(minus=[silent])
    state = await out_of_time(moot, *waiting)
    assert (state["status"], state["missing"]) == (status, [silent])


async def test_a_model_that_never_replies_ends_the_run_at_its_deadline(moot, model):
    await moot.start()
    await moot.ask("Hello")  # so that nothing is loaded within the deadline
    model.script["expert"] = Say(wait=FOR_EVER)
    body = {"model": "moot", "messages": [{"role": "user", "content": "Hello"}], "deadline_seconds": 2}
    with stopped_clock():
        response = await moot.http.post("/v1/chat/completions", json=body)
    assert (response.status_code, response.json()["error"]["code"]) == (504, "deadline_exceeded")
    assert "expert.general" in response.json()["error"]["message"]
    await eventually(lambda: model.calls[1:] and model.calls[1].abandoned)


async def test_text_written_by_the_deadline_is_kept(moot, model):
    await moot.start()
    await moot.ask("Hello")  # so that nothing is loaded within the deadline
    model.script["expert"] = Say(STORY, stall_after=3)
    with stopped_clock():
        async with moot.chat_stream("Hello", deadline_seconds=3) as response:
            events = [event async for event in chunks(response)]
    assert text_of(events) == "word0 word1 word2\n\n[The answer was cut short at the deadline.]"
    assert events[-1]["choices"][0]["finish_reason"] == "length"
    assert (await moot.state(response.headers["x-moot-run-id"]))["status"] == "partial"


async def test_closing_a_chat_stream_stops_the_call_and_the_queued_work(moot, model):
    moot.config["delivery"]["ack_wait"] = 600  # no heartbeat finds the ending: only the news of it will do
    moot.config["models"]["default"]["concurrency"] = 1
    model.script |= {"judge": '{"1": ["general", "code", "writing"]}', "expert": Say(STORY, stall_after=2)}
    await moot.start()
    async with moot.chat_stream("Why is ice slippery?", model="moot-deep") as response:
        async for event in chunks(response):
            if "word1" in text_of([event], "reasoning_content"):
                break
    await eventually(lambda: model.of("expert")[0].abandoned)
    await asyncio.sleep(0.5)
    assert model.roles == ["judge", "expert"]
    assert (await moot.state(response.headers["x-moot-run-id"]))["status"] == "cancelled"


async def test_leaving_a_plain_chat_request_cancels_it_too(moot, model):
    moot.config["delivery"]["ack_wait"] = 600
    model.script["expert"] = Say(wait=FOR_EVER)
    await moot.start()
    body = {"model": "moot", "messages": [{"role": "user", "content": "Hello"}]}
    request = asyncio.create_task(moot.http.post("/v1/chat/completions", json=body))
    await eventually(lambda: model.calls)
    request.cancel()
    await eventually(lambda: model.calls[0].abandoned)


async def test_work_that_waited_on_the_bus_never_starts_once_cancelled(moot, model):
    await moot.start(minus=EXPERTS)
    run = await moot.ask("Hello", wait=False)
    await eventually(lambda: moot.host.log.read(subject(run["id"], "task", "expert.general.t1")))
    assert (await moot.http.post(f"/v1/runs/{run['id']}/cancel")).json()["status"] == "cancelled"
    await moot.start(*EXPERTS)
    await moot.ask("Hello again")
    assert [call.last for call in model.calls] == ["Hello again"]


async def test_a_run_that_is_not_waited_for_goes_on_and_replays(moot, model):
    left = threading.Event()
    model.script["expert"] = Say("Done.", stall_after=0, resume=left)
    await moot.start()
    run = await moot.ask("Hello", wait=False)
    assert run["status"] == "running"
    async with moot.http.stream("GET", f"/v1/runs/{run['id']}/events") as response:
        first = await anext(response.aiter_lines())
    left.set()
    await eventually(lambda: model.calls and model.calls[0].ended)
    await moot.ended(run["id"])
    events = await moot.events(run["id"])
    assert [event["event"] for event in events] == ["asked", "planned", "task", "result", "joined", "ended"]
    assert first == f"id: {events[0]['id']}"
    assert events[-1]["data"]["state"]["final_answer"] == "Done."
    assert await moot.events(run["id"], **{"Last-Event-ID": events[2]["id"]}) == events[3:]
    over = await moot.http.get(f"/v1/runs/{run['id']}/events", headers={"Last-Event-ID": events[-1]["id"]})
    assert over.status_code == 204


async def test_nothing_of_an_erased_run_comes_back(moot, model, tmp_path):
    secret, release, tasks, jobs = "the-secret-word", asyncio.Event(), [], []

    async def stubborn(task, step):
        tasks.append(task)
        jobs.append(asyncio.current_task())
        try:
            await release.wait()
        except asyncio.CancelledError:  # a worker that has not heard of the erasing
            await release.wait()
        return task.answered(f"Late, about {secret}.")

    model.script |= {"judge": '{"1": ["general", "stubborn"]}', "expert": f"About {secret}."}
    await moot.start()
    await moot.start_own(own_branch("expert.stubborn", stubborn))
    await offered(moot, "expert.stubborn")
    key = {"Idempotency-Key": "k"}
    run = await moot.ask(f"What is {secret}?", mode="deep", wait=False, headers=key)
    await eventually(lambda: tasks and moot.host.log.get(Result, run["id"], "t1"))
    assert (await moot.http.delete(f"/v1/runs/{run['id']}")).status_code == 204
    release.set()
    await asyncio.wait(jobs)
    await moot.host.log.write(tasks[0].answered(f"Later still, about {secret}."))

    async def only_tombstones():
        return await moot.stored(run["id"]) == ["0.ended._", "0.snapshot._"]

    await eventually(only_tombstones)
    assert (await moot.http.get(f"/v1/runs/{run['id']}")).status_code == 404
    assert (await moot.http.get(f"/v1/runs/{run['id']}/events")).status_code == 404
    assert (await moot.http.get("/v1/runs")).json()["data"] == []
    again = await moot.http.post(
        "/v1/runs", json={"query": f"What is {secret}?", "mode": "deep"}, headers=key
    )
    assert again.status_code == 410
    assert not [file for file in (tmp_path / "bus").rglob("*.blk") if secret.encode() in file.read_bytes()]
