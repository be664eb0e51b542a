"""A merger that goes round in circles, and one that only has much to say."""

import pytest

from moot_services.merger.loops import before_loop, is_loop
from tests.pipeline.test_sources import QUESTION, ask
from tests.support.deployment import eventually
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
    ("loop", "opening"),
    [
        (f"{ANSWER} " * 300, "The"),
        ("It is " * 900, "- The"),
        (ECHO + " ".join(map(str, range(1000, 3000))), "- The"),
    ],
    ids=["sentence", "phrase", "prompt"],
)
async def test_a_loop_is_ended_and_the_answer_is_whole(moot, model, loop, opening):
    model.script["merger"] = Say(loop, stall_after=1000)
    state = await ask(moot)
    [call] = model.of("merger")
    await eventually(lambda: call.abandoned)
    assert state["final_answer"].startswith(f"{opening} Vell Tower is 412 m tall")
    assert state["final_answer"].count("412") == 1 and "It is" not in state["final_answer"]


async def test_a_long_answer_or_a_long_thought_is_not_cut(moot, model):
    listed = "".join(f"- Floor {n} of the Vell Tower is open.\n" for n in range(60))
    model.script["merger"] = f"<think>{'Well now. ' * 300}</think>{listed}\n{ANSWER}"
    assert "412 m tall" in (await ask(moot))["final_answer"]
    assert not any(call.abandoned for call in model.calls)


async def test_a_copy_of_the_prompt_is_left_out(moot, model):
    model.script["merger"] = f"{ECHO}\nQuestion: {QUESTION}\n\nAnswer: {ANSWER}"
    assert (await ask(moot))["final_answer"].startswith("The Vell Tower is 412 m tall [1].\n\nSources:\n- ")
