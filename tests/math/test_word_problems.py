"""Word problems through the whole service, with a scripted model and real SymPy."""

import pytest

from moot_services.math.word_problems.solve import AUTO, DEEP
from tests.support.model_server import FOR_EVER, Say

STORY = "A van carries 17 crates of 23 melons, and 9 melons rot. How many are left?"
RIGHT = "There are 17 * 23 = 391 melons.\nThat leaves 391 - 9 = 382.\n#### 382"
SLIPPED = "There are 17 * 23 = 381 melons.\nThat leaves 381 - 9 = 372.\n#### 372"
UNFINISHED = "There are 17 * 23 = 391 melons.\n#### 391"


@pytest.fixture
async def ask(moot, model):
    await moot.start(plus=["math"])

    async def ask(*replies, **fields):
        model.calls.clear()
        model.script["expert"] = lambda call: replies[min(call.body.get("seed", 0), len(replies) - 1)]
        return await moot.ask(**(fields if "messages" in fields else {"query": STORY, **fields}))

    return ask


async def test_the_answer_shows_computed_steps_and_is_not_exact(ask, model):
    state = await ask(SLIPPED, RIGHT)
    assert (
        state["final_answer"]
        == "There are 17 × 23 = 391 melons.\n\nThat leaves 391 - 9 = 382.\n\nAnswer: 382"
    )
    [finding] = state["worker_results"]
    assert (finding["exact"], finding["confidence"]["basis"]) == (False, "agreement")
    assert state["math_result"]["calculations"][0] == {
        "arithmetic": "17 * 23",
        "value": "391",
        "corrected": True,
    }
    assert len({str(call.body["messages"]) for call in model.calls}) == len(model.calls) == 2


async def test_disagreement_is_voted_on_and_lowers_confidence(ask, model):
    agreed, outvoted = await ask(RIGHT), await ask(UNFINISHED, RIGHT)
    split = await ask(UNFINISHED, RIGHT, *(f"17 * {n} = {17 * n}\n#### {17 * n}" for n in range(2, 12)))
    assert model.roles == ["expert"] * AUTO.tries
    assert sum(call.body["temperature"] > 0 for call in model.calls) == AUTO.tries - 3
    assert outvoted["final_answer"] == split["final_answer"] == agreed["final_answer"]
    assert agreed["confidence"] > outvoted["confidence"] > split["confidence"]


async def test_deep_mode_votes_longer_and_no_merger_overrules_a_settled_vote(ask, model):
    state = await ask(UNFINISHED, RIGHT, mode="deep")
    assert state["final_answer"].endswith("Answer: 382")
    assert state["math_result"]["tries"] == DEEP.at_once
    assert len(state["worker_results"]) == 3
    assert "merger" not in model.roles


async def test_with_no_usable_set_up_the_thinking_step_answers(ask):
    state = await ask("Melons keep for about 2 weeks.", Say(RIGHT, finish="length"))
    assert state["worker_results"][0]["status"] == "declined"
    assert state["final_answer"] == "A reasoned answer."


async def test_the_set_up_in_hand_survives_a_stall_or_a_failure(ask):
    failed = await ask(RIGHT, Say("overloaded", status=503))
    stalled = await ask(RIGHT, Say(RIGHT, wait=FOR_EVER), deadline_seconds=6)
    for state in failed, stalled:
        assert state["final_answer"].endswith("Answer: 382")
        assert state["math_result"]["tries"] == 1


async def test_a_reasoning_model_is_given_room_to_think(ask, moot, model):
    cut_short = Say(reasoning="Let me see", finish="length")
    model.script["expert"] = lambda call: cut_short if "stop" in call.body else RIGHT
    assert (await moot.ask(STORY))["final_answer"].endswith("Answer: 382")
    assert ["stop" in call.body for call in model.calls].count(False) == 2


async def test_the_model_sees_earlier_turns(ask, model):
    earlier = [
        {"role": "user", "content": "A crate holds 23 melons."},
        {"role": "assistant", "content": "OK."},
    ]
    messages = [*earlier, {"role": "user", "content": "I buy 17 crates and 9 melons rot. How many are left?"}]
    assert (await ask(RIGHT, messages=messages))["final_answer"].endswith("Answer: 382")
    assert model.calls[0].body["messages"][-3:] == messages
