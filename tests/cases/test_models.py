"""Back ends that offer little, or misbehave."""

import asyncio
import socket
import threading

import pytest

from moot_runtime.errors import ModelError
from moot_runtime.models.fit import tokens
from tests.support.deployment import eventually
from tests.support.model_server import Say


@pytest.fixture(autouse=True, params=["openai/scripted", "openai/gpt-scripted"], ids=["direct", "litellm"])
def each_way_to_the_model(request, moot):
    moot.config["models"]["default"]["name"] = request.param


async def chat(moot, question="Hello", **fields):
    body = {"model": "moot", "messages": [{"role": "user", "content": question}]}
    return await moot.http.post("/v1/chat/completions", json=body | fields)


@pytest.mark.parametrize("names_it", [True, False])
async def test_a_back_end_that_refuses_every_extra_still_answers(moot, model, names_it):
    def plain(text):
        def say(call):
            extras = [
                k for k in ("tools", "response_format", "logprobs", "stream_options", "n") if k in call.body
            ]
            return Say(f"Unsupported: {extras[0] if names_it else '?'}", status=400) if extras else text

        return say

    model.script = {role: plain(text) for role, text in model.script.items()}
    await moot.start()
    state = await moot.ask("Why is ice slippery?", mode="deep")
    assert (state["status"], state["plan"]["route"]) == ("completed", "judge")
    assert "critic" in model.roles
    assert not state["notes"], "no step went on without its model"
    assert state["usage"]["completion_tokens"] > 0
    model.calls.clear()
    again = await moot.ask("Why is ice slippery?", mode="deep")
    assert len(model.calls) == again["usage"]["model_calls"], "what was refused is not sent again"


@pytest.mark.parametrize(
    "plan",
    [
        'Let me see. {"1": ["general"]} is wrong, so:\n```json\n{"1": ["writing", "code"]}\n```\nDone.',
        '<think>Perhaps {"1": ["general"]}</think>{"1": ["Writing", "expert.code"]}',
        Say('{"1": ["writing", "code"]}', reasoning="Let me think."),
    ],
)
async def test_json_is_found_among_reasoning_and_fences(moot, model, plan):
    model.script["judge"] = plan
    await moot.start()
    state = await moot.ask("Why is ice slippery?", mode="deep")
    assert [a["branch"] for a in state["plan"]["assignments"]] == ["expert.writing", "expert.code"]


@pytest.mark.parametrize("reply", [Say(reasoning="Hmm."), Say("<think>Hmm.</think>\n"), Say(" ")])
async def test_an_empty_reply_is_a_failure(moot, model, reply):
    model.script["expert"] = reply
    await moot.start()
    response = await chat(moot)
    assert response.status_code == 502
    assert "scripted returned" in response.json()["error"]["message"]


async def test_evidence_is_cut_to_the_context_and_the_question_survives(moot, model):
    model.script["expert"] = " ".join(f"{n}{'slippery' * 50}" for n in range(110))
    await moot.start()
    state = await moot.ask("Why is ice slippery, in your view?", mode="deep")
    assert sum(tokens(finding["text"]) for finding in state["worker_results"]) > 20_000
    for call in (*model.of("merger"), *model.of("critic")):
        assert 2000 < sum(tokens(message["content"]) for message in call.body["messages"]) <= 3072
        assert "Why is ice slippery, in your view?" in call.last
    assert "merger: the evidence had to be cut to fit the model's 3072 tokens" in state["notes"]


async def test_the_user_is_told_when_the_question_itself_was_cut(moot, model):
    await moot.start()
    state = await moot.ask("Hello. " + "Some filler. " * 5000 + "And so, what do you think?", mode="direct")
    assert model.calls[0].last.endswith("what do you think?")
    assert "too long for the model" in state["final_answer"]


async def test_a_back_end_with_less_room_than_stated_gets_a_shorter_prompt(moot, model):
    too_long = Say("the request exceeds the available context size", status=400)
    model.script["expert"] = lambda call: too_long if len(call.last) > 4000 else "It fits."
    await moot.start()
    assert (await moot.ask("filler " * 1000, mode="direct"))["final_answer"].startswith("It fits.")


async def test_a_one_slot_back_end_has_a_bounded_queue_and_then_429(moot, model):
    moot.config["models"]["default"]["concurrency"] = 1
    full = threading.Event()
    model.script["expert"] = Say("Hi.", wait=0.1, stall_after=0, resume=full)
    await moot.start()
    questions = ["Hello", "Write a haiku about snow", "Write a Python function that adds"] * 4
    requests = [asyncio.create_task(chat(moot, question)) for question in questions]
    await eventually(lambda: sum(request.done() for request in requests) >= 4)
    full.set()
    responses = await asyncio.gather(*requests)
    assert sorted(response.status_code for response in responses) == [200] * 8 + [429] * 4
    refused = next(response for response in responses if response.status_code == 429)
    assert int(refused.headers["retry-after"]) > 0
    assert refused.json()["error"]["type"] == "rate_limit_error"
    assert all(a.ended <= b.started + 0.05 for a, b in zip(model.calls, model.calls[1:], strict=False))
    assert (await chat(moot)).status_code == 200


async def test_an_exact_result_is_never_overruled(moot, model):
    model.script |= {"expert": "It is 7006552.", "merger": "It is 7006552."}
    await moot.start(plus=["math"])
    state = await moot.ask("What is 1234 × 5678?", mode="deep")
    assert [finding["text"] for finding in state["worker_results"][1:]] == ["It is 7006552."] * 2
    assert "7006652" in state["final_answer"]
    assert "7006552" not in state["final_answer"]
    assert state["critique"]["verdict"] == "exact"


async def test_a_passing_fault_is_retried(moot, model):
    model.script["expert"] = lambda _: Say("busy", status=429) if len(model.calls) < 3 else "At last."
    await moot.start()
    assert (await moot.ask("Hello"))["final_answer"] == "At last."


async def test_a_model_that_the_back_end_lacks_is_named_and_not_retried(moot, model):
    model.script["expert"] = Say("model 'scripted' not found", status=404)
    await moot.start()
    response = await chat(moot)
    assert (response.status_code, len(model.calls)) == (502, 1)
    assert (
        f"does not know the model {moot.config['models']['default']['name']}"
        in response.json()["error"]["message"]
    )


async def test_an_unreachable_back_end_is_named(moot):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        place = f"127.0.0.1:{closed.getsockname()[1]}"
        moot.config["models"]["default"]["api_base"] = f"http://{place}/v1"
        await moot.start()
        error = (await chat(moot)).json()["error"]
    assert error["code"] == "model_unavailable"
    assert f"at {place} is unreachable" in error["message"]


async def test_a_name_with_no_provider_stops_the_start(moot):
    moot.config["models"]["default"] = {"name": "olama/llama3"}
    with pytest.raises(ModelError, match="'olama/llama3' names no LiteLLM provider"):
        await moot.start()


async def test_a_rejected_key_is_not_repeated_in_the_error(moot, model, monkeypatch):
    monkeypatch.setenv("TEST_MODEL_KEY", "sk-very-secret")
    moot.config["models"]["default"]["api_key_env"] = "TEST_MODEL_KEY"
    model.script["expert"] = lambda call: Say(f"Bad key: {call.headers['Authorization']}", status=401)
    await moot.start()
    message = (await chat(moot)).json()["error"]["message"]
    assert model.calls[0].headers["Authorization"] == "Bearer sk-very-secret"
    assert "did not accept the API key" in message
    assert "sk-very-secret" not in message


async def test_a_long_system_prompt_crowds_out_neither_question_nor_evidence(moot, model):
    await moot.start()
    messages = [
        {"role": "system", "content": "Be kind. " * 3000},
        {"role": "user", "content": "Why is ice slick?"},
    ]
    await moot.ask(messages=messages, mode="deep")
    assert "Expert 2:\nA scripted answer.\n\nQuestion: Why is ice slick?" in model.of("merger")[0].last


async def test_a_draft_too_long_to_read_is_not_called_supported(moot, model):
    model.script["merger"] = ("slippery" * 50 + " ") * 40
    await moot.start()
    assert (await moot.ask("Why is ice slippery?", mode="deep"))["critique"]["verdict"] == "unchecked"


async def test_a_back_ends_error_leaks_neither_key_nor_question(moot, model, monkeypatch, caplog):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-very-secret")
    model.script["expert"] = lambda call: Say(f"{call.headers['Authorization']} said {call.last}", status=400)
    await moot.start()
    assert "Bearer [key] said" in (await moot.ask("Hello, zebrafish"))["error"]["message"]
    assert "gave up" in caplog.text
    assert "zebrafish" not in caplog.text


async def test_an_answer_cut_by_a_content_filter_says_so(moot, model):
    model.script["expert"] = Say("Well,", finish="content_filter")
    await moot.start()
    assert "content filter" in (await moot.ask("Hello"))["final_answer"]
