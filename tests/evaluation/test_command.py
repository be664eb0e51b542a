"""`moot eval` as a process, against the real gateway and services with the scripted model."""

import asyncio
import json
import signal

import pytest

from tests.support.deployment import MOOT, eventually
from tests.support.model_server import FOR_EVER, Say

QUESTIONS = """id,question,answer,topic
product,What is 1234 * 5678?,7006652,sums
roots,Solve x^2 - 5x + 6 = 0,"2, 3",sums
slope,Differentiate x^3 + 2x,2 + 3*x**2,sums
city,Which city is the capital of Norway?,Oslo,places
"""


def bare_model(call):
    return "Let me think.\nAnswer: Oslo" if "Norway" in call.last else "Roughly 7 million.\nAnswer: 7006552"


@pytest.fixture
async def evaluate(moot, model):
    model.script["expert"] = bare_model
    (moot.folder / "quiz.csv").write_text(QUESTIONS)
    await moot.start(plus=["math"])

    async def evaluate(*arguments, status=0):
        ended, out, err = await moot.command("eval", "quiz.csv", *arguments, MOOT_URL=moot.url)
        assert ended == status, err
        return (json.loads(out) if "--json" in arguments else out), err

    return evaluate


def asked(model, words):
    return [call for call in model.of("expert") if words in call.last]


async def test_one_side_today_the_other_later_then_a_corrected_key(evaluate, moot, model):
    _, progress = await evaluate("--only", "bare", "-n", "2")
    assert "[2/2]" in progress
    report, progress = await evaluate("--json", "--by", "topic")
    assert "2 answers are already in quiz.results.jsonl; 6 to go." in progress

    bare, auto = report["overall"]["sides"]["bare"], report["overall"]["sides"]["auto"]
    assert (bare["right"], bare["exact"], bare["usage"]["model_calls"]) == (1, 0, 4)
    assert (auto["right"], auto["exact"], auto["exact_wrong"]) == (4, 3, 0)
    assert auto["against_bare"]["value"] == 0.75
    assert report["by"]["topic"]["sums"]["sides"]["auto"]["usage"]["model_calls"] == 0
    assert report["conditions"]["model"] == "openai/scripted"
    assert len(asked(model, "1234")) == 1
    both = asked(model, "Norway")
    assert [("Answer: ..." in call.system, call.body["temperature"]) for call in both] == [(True, 0)] * 2

    calls = len(model.calls)
    (moot.folder / "quiz.csv").write_text(QUESTIONS.replace("7006652", "7006552"))
    printed, _ = await evaluate("--wrong")
    assert "auto (labelled exact): 7006652" in printed
    assert len(model.calls) == calls


async def test_modes_are_compared_and_a_branch_is_left_out(evaluate, model):
    model.script |= dict.fromkeys(("merger", "thinking"), bare_model)
    report, _ = await evaluate("--mode", "auto,deep", "--without", "math", "-j", "3", "--json")
    sides = report["overall"]["sides"]
    assert list(sides) == ["bare", "auto without math", "deep without math"]
    assert [(side["right"], side["exact"], side["concurrency"]) for side in sides.values()] == [(1, 0, 3)] * 3


async def test_ctrl_c_cancels_the_runs_in_flight_and_the_next_command_resumes(evaluate, moot, model):
    await evaluate("--only", "bare", "-n", "2")
    model.script["expert"] = lambda call: Say("Hello.", wait=0 if "hello" in call.last else FOR_EVER)
    before = len(model.calls)
    process = await asyncio.create_subprocess_exec(
        *(*MOOT, "eval", "quiz.csv", "--only", "bare", "-j", "2"),
        env=moot.environ(MOOT_URL=moot.url),
        cwd=moot.folder,
        stderr=asyncio.subprocess.PIPE,
    )
    try:
        await eventually(lambda: len(model.calls) == before + 3)
        assert "2 of 4 rows so far" in (await evaluate("--report"))[0]
    finally:
        process.send_signal(signal.SIGINT)
    assert b"resume" in (await process.communicate())[1]
    assert process.returncode == 130
    await eventually(lambda: all(call.abandoned for call in model.calls[-2:]))

    model.script["expert"] = bare_model
    report, progress = await evaluate("--only", "bare", "--json")
    assert "2 to go" in progress
    assert (report["overall"]["rows"], report["overall"]["sides"]["bare"]["failures"]) == (4, {})


async def test_a_bad_setup_fails_no_row_and_costs_no_stored_answer(evaluate, moot, model):
    model.script["expert"] = lambda call: Say("too hard", status=400) if "1234" in call.last else "Oslo"
    report, _ = await evaluate("--only", "bare", "--json")
    assert report["overall"]["sides"]["bare"]["failures"] == {"model_error": 1}
    stored = (moot.folder / "quiz.results.jsonl").read_bytes()

    assert "no service 'maths'" in (await evaluate("--without", "maths", status=1))[1]
    assert "made with max_tokens None" in (await evaluate("--max-tokens", "9", status=1))[1]
    model.script["expert"] = Say("no such model", status=404)
    assert "no such model" in (await evaluate("--redo", "bare", status=1))[1]
    assert (moot.folder / "quiz.results.jsonl").read_bytes() == stored
