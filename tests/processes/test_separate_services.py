"""Services in processes of their own."""

import asyncio
from itertools import pairwise

import pytest

from tests.support.branches import offered
from tests.support.collector import Collector
from tests.support.deployment import EXPERTS, SPINE, chunks, eventually, text_of
from tests.support.model_server import Say

TRACE, CALLER = "4bf92f3577b34da6a3ce929d0e0e4736", "00f067aa0ba902b7"
STORY = " ".join(f"word{n}" for n in range(20))


async def test_one_trace_runs_through_every_process(moot, model):
    model.script["judge"] = '{"1": ["general", "code"], "2": ["general"]}'
    model.script["expert"] = Say("The zebrafish, perhaps.", logprob=-3)
    await moot.bus()
    with Collector() as collector:
        env = {"OTEL_EXPORTER_OTLP_ENDPOINT": collector.url, "OTEL_BSP_SCHEDULE_DELAY": "100"}
        names = [*SPINE, "math", "expert.general", "expert.code"]
        await asyncio.gather(*(moot.spawn("service", name, "--port", "0", **env) for name in names))
        await moot.start_own()  # The planner hears the replies to its roll call too.
        await offered(moot, "math", "expert.general", "expert.code")
        state = await moot.ask(
            "Which fish is the zebrafish? What is 17% of 240?",
            mode="deep",
            headers={"traceparent": f"00-{TRACE}-{CALLER}-01"},
        )
        assert (state["status"], state["trace_id"]) == ("completed", TRACE)
        assert "40.8" in state["final_answer"]

        def complete():
            spans = {span.id: span for span in list(collector.spans)}
            named = [span.name for span in spans.values()]
            calls = named.count("chat openai/scripted") == len(model.calls)
            referred = {other for span in spans.values() for other in (span.parent, *span.links)}
            return calls and "send ended" in named and referred <= {CALLER, *spans} and spans

        spans = await eventually(complete)
    assert {span.trace for span in spans.values()} == {TRACE}
    assert {span.service for span in spans.values()} == {f"moot-{name}" for name in names}
    edges = {(spans[s.parent].name if s.parent in spans else "caller", s.name) for s in spans.values()}
    branches = ["process math", "process expert.general", "process expert.code"]
    thinkers = ["planner", "expert.general", "expert.code", "thinking", "merger", "critic"]
    path = ["caller", "POST /v1/runs", "send asked", "process planner", "send planned"]
    rest = ["send result", "process aggregator", "send think", "process thinking", "send merge"]
    rest += ["process merger", "send drafted", "process critic", "send ended"]
    assert edges == {
        *pairwise(path),
        ("process planner", "send task"),
        *(edge for branch in branches for edge in (("send task", branch), (branch, "send result"))),
        ("process aggregator", "send joined"),
        *pairwise(rest),
        *((f"process {name}", "chat openai/scripted") for name in thinkers),
    }
    join = next(span for span in spans.values() if span.links)
    assert join.name == "process aggregator"
    assert len(join.links) == len(state["worker_results"])
    assert {spans[link].name for link in join.links} == set(branches)
    assert join.attributes["messaging.message.conversation_id"] == state["id"]
    calls = [span.attributes for span in spans.values() if span.name.startswith("chat")]
    assert sum(call["gen_ai.usage.output_tokens"] for call in calls) == state["usage"]["completion_tokens"]
    assert not any(b"zebrafish" in body for body in collector.raw)


@pytest.mark.parametrize("retry", [STORY, "Something else entirely."])
async def test_a_worker_is_killed_half_way_through_its_answer(moot, model, retry):
    model.script["expert"] = lambda _: Say(STORY, stall_after=10) if len(model.calls) == 1 else retry
    await moot.start(minus=EXPERTS)
    worker = await moot.spawn("service", "expert.general")
    events = []
    async with moot.chat_stream("Hello") as response:
        async for event in chunks(response):
            events.append(event)
            if text_of([event]) == " word9":
                worker.kill()
                moot.config["delivery"]["ack_wait"] = 4  # only now, or a slow first call would be made twice
                await moot.start("expert.general")
    run_id = response.headers["x-moot-run-id"]
    assert (await moot.ended(run_id))["final_answer"] == retry
    assert len(model.calls) == 2
    if retry == STORY:
        assert (text_of(events), events[-1]["choices"][0]["finish_reason"]) == (STORY, "stop")
    else:
        assert text_of(events) == STORY[: STORY.index(" word10")]
        assert run_id in events[-1]["error"]["message"]
