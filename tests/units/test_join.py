"""The join and the confidence that it reports."""

import asyncio
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from moot_contracts.messages import Planned, Result
from moot_contracts.values import Assignment, Confidence, Conversation, Failure, Finding, Plan, Run, Turn
from moot_runtime import answers, flow
from moot_services.aggregator.confidence import assess
from moot_services.aggregator.service import on_closing_time, on_result

RUN = Run(id="r", owner="o", mode="deep", accepted_at=time.time(), deadline=time.time() + 60)


class Memory:
    """The write-once rule, and the little of a Step that the aggregator uses."""

    def __init__(self):
        self.log, self.stored = self, {}

    def write(self, message):
        if message:
            self.stored.setdefault((type(message), message.name), message)

    async def get(self, kind, run_id, name="_"):
        return self.stored.get((kind, name))

    async def turns(self, conversation):
        return conversation.turns

    def link(self, messages):
        pass


@given(st.integers(1, 5), st.lists(st.tuples(st.integers(0, 4), st.booleans()), max_size=12))
def test_any_order_of_results_and_duplicates_joins_each_first_result_once(size, arrivals):
    assignments = tuple(Assignment(id=f"t{n}", branch=f"expert.e{n}") for n in range(size))
    conversation = Conversation(turns=(Turn(role="user", content="Q"),))
    planned = Planned(
        run=RUN, conversation=conversation, plan=Plan(assignments=assignments, route="judge"), closes_at=0
    )
    tasks, memory, first, joins = flow.follow_ups(planned), Memory(), {}, []
    memory.write(planned)

    async def play():
        for turn, (index, fails) in enumerate(arrivals):
            task = tasks[index % size]
            result = task.failed(Failure(code="x", message="x")) if fails else task.answered(f"text {turn}")
            memory.write(result)
            first.setdefault(task.assignment.id, result.finding)
            joined = await on_result(0.6, await memory.get(Result, "r", result.name), memory)
            assert (joined is not None) == (len(first) == size)
            joins.append(joined)
            memory.write(joined)
        joins.append(await on_closing_time(0.6, planned, memory))

    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        runner.run(play())
    joined, *rivals = filter(None, joins)
    assert all(rival == joined for rival in rivals)
    assert [f for f in joined.evidence.findings if f.status != "missing"] == [first[i] for i in sorted(first)]
    lacking = [f.assignment.branch for f in joined.evidence.findings if f.status != "answered"]
    ended = answers.conclude(RUN, joined.evidence)
    assert list(ended.missing) == lacking
    assert ended.status == ("failed" if len(lacking) == size else "partial" if lacking else "completed")


def finding(text, value=None, basis="logprobs"):
    confidence = None if value is None else Confidence(value=value, basis=basis)
    return Finding(
        assignment=Assignment(id="t", branch="b"), status="answered", text=text, confidence=confidence
    )


@pytest.mark.parametrize(
    ("a", "b", "agreement"),
    [
        ("The capital of Australia is Canberra.", "Canberra.", 1),
        ("The capital of Australia is Canberra.", "The capital of Australia is Sydney.", 0),
        ("First this. Then that.\nAnswer: 1,200", "So the answer is 1200.0 people.", 1),
        ("Answer: 12", "Answer: 15", 0),
        ("Yes, it is large.", "No, it is not large.", 0),
        ("One thing. And another.", "Something. Quite different.", None),
    ],
)
def test_agreement_compares_conclusions(a, b, agreement):
    confidence = assess("What is the capital of Australia?", [finding(a), finding(b)])
    assert (confidence and confidence.value) == agreement


def test_a_models_own_word_comes_last():
    stated = [finding("Answer: 1", 0.99, "stated"), finding("Answer: 2", 0.99, "stated")]
    assert assess("Q", stated) == Confidence(value=0, basis="agreement")
    assert assess("Q", [finding("A. B.", 0.99, "stated"), finding("C. D.", 0.4)]).value == 0.4
    assert assess("Q", stated[:1]).basis == "stated"


def test_length_plays_no_part():
    assert assess("Q", [finding("Yes.", 0.7)]) == assess("Q", [finding("Yes, indeed. " * 200, 0.7)])
