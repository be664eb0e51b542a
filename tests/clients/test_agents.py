"""Tools, images and JSON: the requests that go to one model."""

import base64
import contextlib
import os
import threading

import openai
import pydantic
import pytest

from moot_runtime.errors import Unreadable
from tests.support.deployment import Deployment, chunks, eventually, text_of
from tests.support.model_server import Say
from tests.support.shared import asking, chat, tool

TOOLS = [tool("weather", city="string"), tool("clock")]
WEATHER = {"type": "function", "function": {"name": "weather"}}
OSLO = ("weather", '{"city": "Oslo"}')
QUESTION = asking("Do I need a coat in Oslo?")
CALL = {"id": "c1", "type": "function", "function": {"name": "weather", "arguments": OSLO[1]}}
EXCHANGE = [
    *QUESTION,
    {"role": "assistant", "content": None, "tool_calls": [CALL]},
    {"role": "tool", "tool_call_id": "c1", "content": "3 degrees"},
]


class Place(pydantic.BaseModel):
    city: str


def called(completion):
    return [(c.function.name, c.function.arguments) for c in completion.choices[0].message.tool_calls or ()]


def plain(text):
    """A back end that knows nothing of tools or formats."""

    def say(call):
        if extra := next((key for key in ("tools", "response_format") if key in call.body), None):
            return Say(f"{extra} is not supported", status=400)
        if any(message["role"] == "tool" for message in call.body["messages"]):
            return Say("unknown role", status=400)
        return text(call) if callable(text) else text

    return say


@pytest.mark.parametrize("choice", [{}, {"tool_choice": "required"}, {"model": "moot-direct"}])
async def test_calls_stream_in_pieces_from_one_unchanged_request(client, model, choice):
    model.script["expert"] = Say("Let me look.", calls=[OSLO, ("clock", "")])
    async with client.chat.completions.stream(
        messages=QUESTION, tools=TOOLS, **{"model": "moot"} | choice
    ) as s:
        deltas = [event.arguments_delta async for event in s if event.type.endswith("arguments.delta")]
        final = await s.get_final_completion()
    assert called(final) == [OSLO, ("clock", "{}")]
    assert [delta for delta in deltas if delta] == ['{"city":', ' "Oslo"}', "{}"]
    assert (final.choices[0].message.content, final.choices[0].finish_reason) == (
        "Let me look.",
        "tool_calls",
    )
    (call,) = model.calls
    assert (call.body["messages"], call.body["tools"]) == (QUESTION, TOOLS)
    assert call.body.get("tool_choice") == choice.get("tool_choice")


async def test_a_call_arrives_while_it_is_written_and_leaving_cancels_it(moot, model):
    model.script["expert"] = Say(calls=[OSLO], stall_after=2)
    async with moot.chat_stream("Do I need a coat?", tools=TOOLS) as response:
        events = chunks(response)
        third = [await anext(events) for _ in range(3)][-1]
        assert third["choices"][0]["delta"]["tool_calls"] == [
            {"index": 0, "function": {"arguments": '{"city":'}}
        ]
    await eventually(lambda: model.calls[0].abandoned)
    assert (await moot.ended(response.headers["x-moot-run-id"]))["status"] == "cancelled"


async def test_two_attempts_at_a_call_are_never_spliced(moot, model):
    broken = Say(calls=[OSLO], stall_after=2, resume=threading.Event(), drop_after=2)
    model.script["expert"] = lambda _: broken if len(model.calls) == 1 else Say(calls=[OSLO])
    async with moot.chat_stream("Do I need a coat?", tools=TOOLS, tool_choice="required") as response:
        events = []
        async for event in chunks(response):
            events.append(event)
            if "city" in str(event):
                broken.resume.set()
    assert events[-1]["error"]["code"] == "stream_interrupted"
    assert (await moot.ended(response.headers["x-moot-run-id"]))["tool_calls"][0]["arguments"] == OSLO[1]


async def test_a_result_is_answered_unchanged_and_a_later_question_gets_the_pipeline(moot, model):
    completion, state = await chat(moot, EXCHANGE, tools=TOOLS)
    (call,) = model.calls
    assert [{"content": None} | message for message in call.body["messages"]] == EXCHANGE
    assert (completion.choices[0].message.content, state["query"]) == (
        "A scripted answer.",
        QUESTION[0]["content"],
    )
    later = [*EXCHANGE, {"role": "assistant", "content": "Yes."}, *asking("Thank you!")]
    assert (await chat(moot, later, tools=TOOLS, tool_choice="none"))[1]["mode"] == "auto"
    sent = model.calls[-1].body["messages"]
    assert [message["role"] for message in sent] == ["system", "user", "assistant", "user"]
    assert "weather returned: 3 degrees" in sent[2]["content"]
    assert not any("tools" in call.body for call in model.calls[1:])


async def test_a_model_that_settles_into_prose_is_not_heard_out(moot, model):
    model.script["expert"] = lambda call: (
        Say("word " * 400, stall_after=150) if "tools" in call.body else "Yes."
    )
    async with moot.chat_stream("Hello", tools=TOOLS) as response:
        assert text_of([event async for event in chunks(response)]) == "Yes."
    await eventually(lambda: model.calls[0].abandoned)


async def test_choice_and_parallel_calls_hold_when_the_back_end_ignores_them(moot, model):
    model.script["expert"] = Say(calls=[("clock", "{}"), OSLO, OSLO])
    completion, _ = await chat(moot, QUESTION, tools=TOOLS, tool_choice=WEATHER, parallel_tool_calls=False)
    assert (called(completion), completion.choices[0].message.content) == ([OSLO], None)
    assert model.calls[0].body["tool_choice"] == WEATHER
    model.script["expert"] = lambda call: OSLO[1] if "response_format" in call.body else "I would rather not."
    completion, _ = await chat(moot, QUESTION, tools=TOOLS, tool_choice=WEATHER)
    assert (called(completion), completion.choices[0].message.content) == ([OSLO], None)


async def test_a_back_end_without_tools_still_answers(moot, model):
    model.script["expert"] = plain("Take a coat.")
    for messages in (QUESTION, EXCHANGE):
        completion, state = await chat(moot, messages, tools=TOOLS)
        assert completion.choices[0].message.content == "Take a coat."
        assert "tools is not supported" in state["notes"][0]
    assert model.calls[-1].last == "The tool weather returned: 3 degrees"
    model.script["expert"] = plain(
        lambda c: '{"name": "weather"}' if "Pick" in c.system else f"Here: {OSLO[1]}"
    )
    assert called((await chat(moot, QUESTION, tools=TOOLS, tool_choice="required"))[0]) == [OSLO]
    model.script["expert"] = plain("No.")
    with pytest.raises(openai.InternalServerError, match="did not write the JSON for the call of weather"):
        await chat(moot, QUESTION, tools=TOOLS, tool_choice=WEATHER)


async def test_json_is_parsed_whether_or_not_the_back_end_takes_a_format(client, model):
    for script in (plain(f"Sure!\n```json\n{OSLO[1]}\n```"), OSLO[1]):
        model.script["expert"] = script
        parsed = await client.chat.completions.parse(model="moot", messages=QUESTION, response_format=Place)
        assert parsed.choices[0].message.parsed == Place(city="Oslo")
    assert model.calls[-1].body["messages"] == QUESTION
    assert model.calls[-1].body["response_format"]["json_schema"]["strict"] is True


async def test_a_relayed_request_is_neither_cut_nor_given_a_footer(moot, model):
    long, form = asking("word " * 9000), {"response_format": {"type": "json_object"}}
    model.script["expert"] = Say('{"a": 1, "b": 2}', stall_after=2)
    completion, state = await chat(moot, long, extra_body={"deadline_seconds": 5}, **form)
    assert (completion.choices[0].message.content, completion.choices[0].finish_reason) == (
        '{"a": 1,',
        "length",
    )
    assert (state["status"], model.calls[0].body["messages"]) == ("partial", long)
    model.script["expert"] = Say("exceeds the context length", status=400)
    with pytest.raises(openai.BadRequestError, match="prompt is too long"):
        await chat(moot, long, **form)
    assert len(model.calls) == 2


async def test_a_large_image_is_stored_once_passed_unchanged_and_erased(moot, model):
    url = "data:image/png;base64," + base64.b64encode(os.urandom(1_500_000)).decode()
    parts = [
        {"type": "image_url", "image_url": {"url": url, "detail": "low"}},
        {"type": "text", "text": "6*7?"},
    ]
    _, state = await chat(moot, asking(parts))
    assert [call.body["messages"] for call in model.calls] == [asking(parts)]
    entries = await moot.host.log.walk(state["id"])
    assert max(len(entry.message.model_dump_json()) for entry in entries) < 5000
    await moot.http.delete(f"/v1/runs/{state['id']}")
    with pytest.raises(Unreadable):
        await moot.host.log.turns(entries[0].message.conversation)
    model.script["expert"] = Say("image input is not supported", status=500)
    with pytest.raises(openai.BadRequestError, match="image input is not supported"):
        await chat(moot, asking([{"type": "image_url", "image_url": {"url": url[:100]}}]))


async def test_a_fallback_with_tools_stands_in_for_a_model_without(moot, model):
    def script(call):
        return Say(calls=[OSLO]) if call.body["model"] == "able" else Say("no tools here", status=400)

    model.script["expert"] = script
    other = Deployment(moot.folder / "fallback", model)
    other.folder.mkdir()
    other.config["models"]["default"]["fallbacks"] = ["able"]
    other.config["models"]["able"] = {"name": "openai/able", "api_base": model.url}
    async with contextlib.aclosing(other):
        await other.start("gateway", "planner")
        async with other.chat_stream("Do I need a coat?", tools=TOOLS) as response:
            assert "Oslo" in (await response.aread()).decode()
        assert "openai/able stood in" in (await other.state(response.headers["x-moot-run-id"]))["notes"][0]
