"""The branch within Moot, over a real bus."""

from tests.support.patience import unhurried


async def test_exact_questions_and_follow_ups_cost_no_model_call(moot, model):
    await moot.start(plus=["math"])
    state = await moot.ask("What is 17% of 240?")
    assert (state["final_answer"], state["math_result"]["result"]) == ("17% × 240 = 40.8", "40.8")
    assert state["critique"]["verdict"] == "exact"
    messages = [*state["messages"], {"role": "assistant", "content": state["final_answer"]}]
    state = await moot.ask(messages=[*messages, {"role": "user", "content": "what about 20%?"}])
    assert state["final_answer"] == "20% × 240 = 48"
    assert model.roles == []


async def test_a_remark_that_was_set_aside_is_named_and_the_answer_is_not_exact(moot, model):
    await moot.start(plus=["math"])
    state = await moot.ask("My calculator died. What is 918 - 379?")
    assert state["final_answer"] == "Not used: `My calculator died.`\n\n918 - 379 = 539"
    assert state["critique"]["verdict"] != "exact"
    assert model.roles == []


async def test_runaway_questions_end_clearly_and_the_next_one_works(moot, model):
    moot.config["math"] = {"seconds": 1}
    await moot.start(plus=["math"])
    with unhurried():
        state = await moot.ask("2**30**5")
    assert (state["status"], state["error"]["code"]) == ("failed", "math_limit")
    assert "1,000,000 digits" in state["error"]["message"]

    state = await moot.ask("Solve 1 - exp(-18000000*x) = y")
    solved = (state["final_answer"] or "").endswith("x = -ln(1 - y)/18000000")
    assert solved or "math.seconds" in state["error"]["message"]

    with unhurried():
        assert (await moot.ask("6 * 7"))["final_answer"] == "6 × 7 = 42"
    assert model.roles == []


async def test_what_sympy_cannot_do_goes_to_the_model_and_is_not_exact(moot, model):
    await moot.start(plus=["math"])
    state = await moot.ask("solve x = cos x")
    assert [finding["status"] for finding in state["worker_results"]] == ["declined"]
    assert state["status"] == "completed"
    assert state["critique"]["verdict"] != "exact"
