"""Which nodes a question passes through, and what it costs."""

import re
from pathlib import Path

import pytest

from tests.support.branches import gone
from tests.support.deployment import eventually
from tests.support.model_server import ModelServer, Say
from tests.support.overlap import in_company, most_at_once

PUZZLE = "Sue is older than Tom and Tom is older than Max. Who is the youngest?"


def branches(state):
    return [assignment["branch"] for assignment in state["plan"]["assignments"]]


def nodes(state):
    return [step["node"] for step in state["agent_history"]]


async def test_chat_costs_one_model_call(moot, model):
    await moot.start()
    state = await moot.ask("Good morning! How is your day going?")
    assert (state["status"], state["final_answer"]) == ("completed", "A scripted answer.")
    assert nodes(state) == ["planner", "expert.general", "aggregator"]
    assert state["usage"] == {"model_calls": 1, "prompt_tokens": 10, "completion_tokens": 3}
    assert state["critique"]["verdict"] == "unchecked"
    assert state["math_result"] is state["thinking_result"] is state["research_result"] is None


@pytest.mark.parametrize(
    ("question", "expert"),
    [
        ("Write a JavaScript function that reverses a linked list", "expert.code"),
        ("Write a haiku about the first snow", "expert.writing"),
        (PUZZLE, "expert.reasoning"),
    ],
)
async def test_a_clear_question_is_routed_without_the_judge(moot, model, question, expert):
    await moot.start()
    state = await moot.ask(question)
    assert (branches(state), state["plan"]["route"], model.roles) == ([expert], "embedding", ["expert"])


async def test_the_whole_conversation_reaches_the_expert(moot, model):
    await moot.start()
    messages = [
        {"role": "developer", "content": "Answer in French."},
        {"role": "user", "content": "Tell me about Lyon."},
        {"role": "assistant", "content": "Lyon est une ville."},
        {"role": "user", "content": "And its population?"},
    ]
    await moot.ask(messages=messages, temperature=0.3, max_tokens=50, stop="END")
    [call] = model.of("expert")
    assert call.system.endswith("\n\nAnswer in French.")
    assert call.body["messages"][1:] == messages[1:]
    assert (call.body["temperature"], call.body["max_tokens"], call.body["stop"]) == (0.3, 50, ["END"])


async def test_direct_mode_is_the_bare_model(moot, model):
    await moot.start(plus=["math"])
    await moot.ask("What is 6 * 7?", mode="direct")
    assert [call.body["messages"] for call in model.calls] == [
        [{"role": "user", "content": "What is 6 * 7?"}]
    ]


async def test_a_calculation_needs_no_model(moot, model):
    await moot.start(plus=["math"])
    state = await moot.ask("What is 17% of 240?")
    assert "40.8" in state["final_answer"]
    assert (state["critique"]["verdict"], state["confidence"], model.calls) == ("exact", 1, [])
    assert state["math_result"]["exact"] is True
    left_out = await moot.ask("What is 17% of 240?", without=["math"])
    assert left_out["math_result"] is None


async def test_a_question_of_two_parts_becomes_two_tasks(moot, model):
    model.script["expert"] = "Lima."
    await moot.start(plus=["math"])
    state = await moot.ask("What is the capital of Peru, and what is 1234 * 5678?")
    assert state["plan"]["parts"] == ["What is the capital of Peru", "what is 1234 * 5678?"]
    assert branches(state) == ["expert.general", "math"]
    assert state["final_answer"].index("Lima.") < state["final_answer"].index("7006652")
    assert [call.last for call in model.calls] == ["What is the capital of Peru"]


async def test_the_judge_gives_each_part_to_its_own_expert(moot, model):
    model.script |= {"judge": '{"1": ["general"], "2": ["code"]}', "expert": lambda call: f"On: {call.last}"}
    await moot.start()
    question = "Who wrote Emma? Write a sorting function."
    state = await moot.ask(question)
    assert (branches(state), state["plan"]["route"]) == (["expert.general", "expert.code"], "judge")
    assert "On: Who wrote Emma?\n\n**Write a sorting function.**\n\nOn: Write" in state["final_answer"]
    assert all(call.body["messages"][1]["content"] == question for call in model.of("expert"))


async def test_the_judge_can_keep_parts_together(moot, model):
    model.script["judge"] = '{"1": ["code"], "2": ["same"]}'
    await moot.start()
    state = await moot.ask("Write a sorting function. Show a few example calls.")
    assert (state["plan"]["parts"], branches(state)) == ([], ["expert.code"])


@pytest.mark.parametrize(
    "plan", ["I cannot plan.", '{"1": ["astrology"]}', '{"1": 7}', Say("no", status=500)]
)
async def test_an_unusable_plan_falls_back(moot, model, plan):
    model.script["judge"] = plan
    await moot.start()
    state = await moot.ask("Write a JavaScript function that reverses a linked list", mode="deep")
    assert (state["status"], state["plan"]["route"]) == ("completed", "fallback")
    assert branches(state)[0] == "expert.code"
    assert len(branches(state)) == 2
    assert state["notes"][0].startswith("planner: the judge")


async def test_deep_plans_consults_merges_and_checks(moot, model):
    model.script["judge"] = '{"1": ["reasoning", "code"]}'
    await moot.start()
    state = await moot.ask("Why is ice slippery?", mode="deep")
    assert branches(state) == ["expert.reasoning", "expert.code"]
    assert model.roles == ["judge", "expert", "expert", "merger", "critic"]
    assert (state["final_answer"], state["critique"]["verdict"]) == ("A merged answer.", "unchecked")
    assert state["usage"]["model_calls"] == 5


async def test_two_experts_use_different_back_ends_at_the_same_time(moot, model):
    with ModelServer() as other:
        moot.config["models"]["default"]["concurrency"] = 1
        moot.config["models"]["coder"] = {"name": "openai/coder", "api_base": other.url, "concurrency": 1}
        moot.config["experts"] = {"code": {"model": "coder"}}
        texts = {"scripted": "From one.", "coder": "From the other."}
        other.script["expert"] = in_company(lambda call: texts[call.body["model"]], wait=0.01)
        model.script |= {"judge": '{"1": ["general", "code"]}', "expert": other.script["expert"]}
        await moot.start()
        await moot.ask("How does a hash table work?", mode="deep")
    [one], [two] = model.of("expert"), other.calls
    assert (one.body["model"], two.body["model"]) == ("scripted", "coder")
    assert await most_at_once([one, two]) == 2
    assert "From one." in model.of("merger")[0].last
    assert "From the other." in model.of("merger")[0].last


async def test_an_expert_started_later_is_used(moot, model):
    await moot.start()
    question = "Can my landlord keep my deposit?"
    assert "expert.law" not in branches(await moot.ask(question))
    law = {
        "description": "Tenancy law",
        "prompt": "You know the law.",
        "examples": ["My landlord kept the deposit"],
    }
    moot.config["experts"] = {"law": law}
    stop = await moot.start("expert.law")

    async def listed():
        return "expert.law" in await moot.host.roster.offers()

    await eventually(listed)
    assert branches(await moot.ask(question)) == ["expert.law"]
    assert model.calls[-1].system == "You know the law."
    await stop()
    await gone(moot, "expert.law")
    assert "expert.law" not in branches(await moot.ask(question))


@pytest.mark.parametrize(("logprob", "thinks"), [(-0.1, False), (-1.5, True)])
async def test_thinking_is_inserted_only_under_the_threshold(moot, model, logprob, thinks):
    model.script["expert"] = Say("Max.", logprob=logprob)
    await moot.start()
    state = await moot.ask(PUZZLE)
    assert model.roles == (["expert", "thinking", "merger", "critic"] if thinks else ["expert"])
    assert (state["thinking_result"] is not None) == thinks
    if thinks:
        assert "A reasoned answer." in model.of("merger")[0].last


@pytest.mark.parametrize(("word", "thinks"), [("90", False), ("About 20%.", True)])
async def test_without_logprobs_the_models_own_word_counts(moot, model, word, thinks):
    model.script |= {"expert": Say("Max.", logprob=None), "rating": word}
    await moot.start()
    state = await moot.ask(PUZZLE)
    assert state["worker_results"][0]["confidence"]["basis"] == "stated"
    assert ("thinking" in model.roles) == thinks


async def test_experts_that_disagree_bring_in_thinking(moot, model):
    model.script["judge"] = '{"1": ["general", "reasoning"]}'
    model.script["expert"] = lambda call: "Answer: 12" if "solver" in call.system else "Answer: 15"
    await moot.start()
    await moot.ask("How many moons has that planet?", mode="deep")
    assert "thinking" in model.roles


async def test_the_critic_sends_a_draft_back_once(moot, model):
    model.script["expert"] = "The tower is 412 m tall."
    model.script["merger"] = lambda call: "It is 412 m." if "rejected" in call.last else "It is 530 m."
    await moot.start()
    state = await moot.ask("How tall is the tower?", mode="deep")
    assert state["final_answer"] == "It is 412 m."
    assert state["critique"] == {"verdict": "unchecked", "objections": [], "revised": True, "claims": []}
    assert "530" in model.of("merger")[1].last


async def test_an_objection_that_stands_is_shown(moot, model):
    model.script["critic"] = '{"supported": false, "reason": "It ignores the question."}'
    await moot.start()
    state = await moot.ask("How tall is the tower?", mode="deep")
    assert len(model.of("merger")) == len(model.of("critic")) == 2
    assert state["critique"]["verdict"] == "disputed"
    assert state["final_answer"].endswith("[The critic still objects: It ignores the question.]")


@pytest.mark.parametrize(
    ("role", "answer"), [("merger", "A scripted answer."), ("critic", "A merged answer.")]
)
async def test_a_failing_judge_does_not_lose_the_answer(moot, model, role, answer):
    model.script[role] = Say("overloaded", status=503)
    await moot.start()
    state = await moot.ask("How tall is the tower?", mode="deep")
    assert (state["final_answer"], state["critique"]["verdict"]) == (answer, "unchecked")
    assert len(model.of(role)) == 3
    assert any("overloaded" in note for note in state["notes"])


async def test_a_setting_stated_once_holds_for_every_part(moot):
    await moot.start(plus=["math"])
    state = await moot.ask("In binary, what is 1 + 1? What is 10 + 11?")
    assert "101" in state["final_answer"]
    assert "21" not in state["final_answer"]


async def test_the_branch_in_the_docs_works(moot):
    page = (Path(__file__).parents[2] / "docs" / "pipeline.md").read_text()
    example = {}
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], example)
    await moot.start()
    await moot.start_own(example["build"]("reverse", None))

    async def listed():
        return "reverse" in await moot.host.roster.offers()

    await eventually(listed)
    assert (await moot.ask("Please say this backwards: stressed"))["final_answer"] == "desserts"
