"""A merger that goes round in circles, and those that only need more room."""

import pytest

from moot_services.merger.loops import before_loop, is_loop
from tests.pipeline.test_sources import QUESTION, ask
from tests.support.model_server import Say

ANSWER = "The Vell Tower is 412 m tall."
ECHO = f"Sources:\n[1] {ANSWER}\n"


@pytest.mark.parametrize(
    ("loop", "kept"),
    [
        (f"{ANSWER} {'It is a very tall tower. ' * 30}It is", f"{ANSWER} It is a very tall tower."),
        ("".join(f"{n}. {ANSWER[:-1]} [{n}].\n" for n in range(1, 30)), f"1. {ANSWER[:-1]} [1]."),
        (f"{ANSWER} It is {'very, ' * 90}", ANSWER),
        (f"{ANSWER} {'Yes. ' * 90}", f"{ANSWER} Yes."),
    ],
)
def test_a_loop_is_noticed_and_left_out(loop, kept):
    assert is_loop(loop)
    assert before_loop(loop) == kept


@pytest.mark.parametrize("line", ["- Pump {} is serviced by the north depot [1].", "| {} | yes | yes | no |"])
def test_a_list_or_a_table_is_no_loop(line):
    assert not is_loop("\n".join(map(line.format, range(40))))


@pytest.mark.parametrize(
    ("loop", "opening"), [(f"{ANSWER} " * 30, "The"), ("It is " * 90, "- The"), (f"{ECHO}[2] It is", "- The")]
)
async def test_a_loop_ends_at_the_limit_and_the_answer_is_whole(moot, model, loop, opening):
    model.script["merger"] = Say(loop, finish="length")
    state = await ask(moot)
    [call] = model.of("merger")
    assert call.body["max_tokens"] < 300
    assert state["final_answer"].startswith(f"{opening} Vell Tower is 412 m tall")
    assert state["final_answer"].count("412") == 1 and "It is" not in state["final_answer"]


@pytest.mark.parametrize(
    "cut", [Say("The Vell Tower is", finish="length"), Say(reasoning="Let me see.", finish="length")]
)
async def test_an_answer_or_a_thought_that_the_limit_cut_is_asked_for_again(moot, model, cut):
    model.script["merger"] = lambda call: cut if call.body.get("max_tokens") else ANSWER
    assert (await ask(moot))["final_answer"].startswith("The Vell Tower is 412 m tall [1].")
    assert [bool(call.body.get("max_tokens")) for call in model.of("merger")] == [True, False]


async def test_a_copy_of_the_prompt_is_left_out(moot, model):
    model.script["merger"] = f"{ECHO}\nQuestion: {QUESTION}\n\nAnswer: {ANSWER}"
    assert (await ask(moot))["final_answer"].startswith("The Vell Tower is 412 m tall [1].\n\nSources:\n- ")


async def test_a_model_that_was_seen_to_think_gets_no_limit(moot, model):
    model.script["merger"] = f"<think>{'Well now. ' * 100}</think>{ANSWER}"
    await ask(moot)
    await moot.ask(f"{QUESTION} In metres.")
    assert [bool(call.body.get("max_tokens")) for call in model.of("merger")] == [True, False]
