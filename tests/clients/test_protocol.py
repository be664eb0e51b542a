"""Each field of OpenAI's two protocols is honoured or refused."""

import json

import openai
import pytest
from openai.types.chat.completion_create_params import CompletionCreateParamsBase
from openai.types.responses import Response, ResponseStreamEvent
from openai.types.responses.response_create_params import ResponseCreateParamsBase
from pydantic import BaseModel, TypeAdapter

from moot_gateway.requests import ChatRequest
from moot_gateway.responses.request import ResponseRequest
from tests.support.deployment import chunks, eventually, text_of
from tests.support.model_server import Say
from tests.support.shared import asking, chat, tool

CHAT, RESPONSES = "/v1/chat/completions", "/v1/responses"
BODIES = {
    CHAT: {"model": "moot", "messages": asking("Hello")},
    RESPONSES: {"model": "moot", "input": "Hello"},
}
WEATHER = tool("weather", city="string")
FLAT = {"type": "function", **WEATHER["function"]}


def image(url):
    return {"messages": asking([{"type": "image_url", "image_url": {"url": url}}])}


REFUSED = [
    (CHAT, {"min_p": 0.1}, "`min_p`"),
    (CHAT, {"web_search_options": {}}, "moot-research"),
    (CHAT, {"stream_options": {"include_obfuscation": True}}, "include_obfuscation"),
    (CHAT, {"tool_choice": "required"}, "no `tools`"),
    (CHAT, {"tools": [WEATHER], "tool_choice": tool("other")}, "'other' is not among"),
    (CHAT, {"tools": [{"type": "custom", "custom": {"name": "x"}}]}, "tools.0.type"),
    (CHAT, {"tools": [tool("x", city="\ud800")]}, "tools.0.function.parameters"),
    (CHAT, {"messages": [{"role": "tool", "content": "3"}]}, "tool_call_id"),
    (CHAT, {"messages": asking([{"type": "input_audio"}])}, "input_audio"),
    (CHAT, {"messages": asking([{"type": "\ud800"}])}, "messages.0.content"),
    (CHAT, image("file:///photo.png"), "https URL"),
    (CHAT, image("http://photos.test/a.png"), "https URL"),
    (RESPONSES, {"tools": [{"type": "web_search"}]}, "tools.0"),
    (RESPONSES, {"background": True}, "/v1/runs"),
    (RESPONSES, {"text": {"verbosity": "low"}}, "verbosity"),
    (RESPONSES, {"input": [{"type": "item_reference", "id": "x"}]}, "item_reference"),
    (RESPONSES, {"input": " "}, "no question"),
]


async def post(moot, path, fields):
    body = json.dumps(BODIES[path] | fields)
    return await moot.http.post(path, content=body, headers={"Content-Type": "application/json"})


async def test_what_cannot_be_honoured_is_refused_by_name(moot, model):
    for path, fields, cause in REFUSED:
        response = await post(moot, path, fields)
        assert (response.status_code, cause in response.text) == (400, True), (fields, response.text)
    assert model.calls == []


@pytest.mark.parametrize(
    ("path", "theirs", "ours"),
    [(CHAT, CompletionCreateParamsBase, ChatRequest), (RESPONSES, ResponseCreateParamsBase, ResponseRequest)],
)
async def test_no_field_of_the_sdk_is_passed_over_in_silence(moot, model, path, theirs, ours):
    for name in theirs.__annotations__.keys() - ours.model_fields.keys():
        response = await post(moot, path, {name: "something", "model": "moot-direct"})
        refused = response.status_code == 400 and response.json()["error"]["param"] == name
        assert refused or response.headers["x-moot-unused"] == name


async def test_defaults_are_accepted_and_sampling_reaches_the_model(moot, model):
    sampling = {"temperature": 0.5, "top_p": 0.9, "seed": 7, "presence_penalty": 1, "frequency_penalty": 1}
    idle = {"n": 1, "logprobs": False, "logit_bias": {}, "response_format": {"type": "text"}, "tools": []}
    _, state = await chat(moot, [{"role": "user", "content": "Hello", "name": "ann"}], **sampling, **idle)
    assert (state["mode"], state["notes"]) == ("auto", [])
    assert sampling.items() <= model.calls[-1].body.items()
    assert model.calls[-1].body["messages"][-1]["name"] == "ann"


async def test_stop_holds_when_the_back_end_ignores_it(moot, model):
    model.script["expert"] = "One two THE three THE END four"
    async with moot.chat_stream("Hello", stop=["", "THE END"]) as response:
        text = text_of([event async for event in chunks(response)])
    assert (
        text == "One two THE three " == (await moot.state(response.headers["x-moot-run-id"]))["final_answer"]
    )


async def test_max_tokens_cuts_what_code_wrote_but_never_inside_a_number(moot, model):
    whole = (await chat(moot, "What is 1234 * 5678?"))[0].choices[0].message.content
    choice = (await chat(moot, "What is 1234 * 5678?", max_tokens=12))[0].choices[0]
    assert (whole.startswith(choice.message.content), choice.finish_reason) == (True, "length")
    assert "700" not in choice.message.content
    model.script["expert"] = "1,234,567,890 or thereabouts"
    choice = (await chat(moot, "Hello", max_tokens=9))[0].choices[0]
    assert (choice.message.content, choice.finish_reason) == (model.script["expert"], "stop")


async def test_a_stream_is_kept_alive_while_only_drafts_are_written(moot, model):
    model.script["expert"] = Say("<think>" + "hm " * 12 + "</think> Yes.", pace=0.2)
    assert ": keep-alive" in (await post(moot, RESPONSES, {"stream": True})).text


async def test_a_response_is_continued_read_and_deleted(client, model):
    first = await client.responses.create(model="moot-direct", input="Hello", instructions="Be brief.")
    Response.model_validate(first.to_dict())
    assert (first.output_text, first.status, first.usage.total_tokens) == (
        "A scripted answer.",
        "completed",
        13,
    )
    assert model.calls[0].system == "Be brief."
    await client.responses.create(model="moot-direct", input=asking("Again"), previous_response_id=first.id)
    assert [m["content"] for m in model.calls[1].body["messages"]] == ["Hello", "A scripted answer.", "Again"]
    assert (await client.responses.retrieve(first.id)).output == first.output
    await client.responses.delete(first.id)
    with pytest.raises(openai.NotFoundError, match="There is no response"):
        await client.responses.create(model="moot", input="Again", previous_response_id=first.id)


async def test_a_response_that_is_not_to_be_stored_is_erased(moot, client):
    response = await client.responses.create(model="moot", input="Hello", store=False)

    async def gone():
        return (await moot.http.get(f"{RESPONSES}/{response.id}")).status_code == 404

    assert response.output_text == "A scripted answer."
    await eventually(gone)


async def test_a_streamed_response_calls_a_tool_and_takes_its_result(client, model):
    model.script["expert"] = Say("Let me look.", calls=[("weather", '{"city": "Oslo"}')])
    async with client.responses.stream(model="moot", input="Do I need a coat?", tools=[FLAT]) as stream:
        first = await stream.get_final_response()
    assert (first.output_text, first.output[1].arguments) == ("Let me look.", '{"city": "Oslo"}')
    assert model.calls[0].body["tools"] == [WEATHER]
    model.script["expert"] = "Take a coat."
    result = {"type": "function_call_output", "call_id": first.output[1].call_id, "output": "3 degrees"}
    for history in (
        {"previous_response_id": first.id, "input": [result]},
        {"input": [*asking("Coat?"), *first.output, result]},
    ):
        assert (await client.responses.create(model="moot", **history)).output_text == "Take a coat."
        _, calling, answer = model.calls[-1].body["messages"]
        assert calling["tool_calls"][0]["id"] == answer["tool_call_id"] == result["call_id"]


async def test_a_responses_events_are_valid_and_in_order(moot, model):
    model.script["expert"] = Say("Cut off", finish="length")
    async with moot.http.stream("POST", RESPONSES, json=BODIES[RESPONSES] | {"stream": True}) as response:
        events = TypeAdapter(list[ResponseStreamEvent]).validate_python([e async for e in chunks(response)])
    assert [event.sequence_number for event in events] == list(range(len(events)))
    assert [event.type.removeprefix("response.") for event in events] == [
        *("created", "in_progress", "output_item.added", "content_part.added"),
        *("output_text.delta", "output_text.delta", "output_text.done"),
        *("content_part.done", "output_item.done", "incomplete"),
    ]
    assert events[-1].response.incomplete_details.reason == "max_output_tokens"


async def test_a_response_is_parsed_and_a_failed_one_raises(client, model):
    class Place(BaseModel):
        city: str

    model.script["expert"] = '{"city": "Oslo"}'
    parsed = await client.responses.parse(model="moot", input="Where?", text_format=Place)
    assert parsed.output_parsed == Place(city="Oslo")
    assert model.calls[0].body["response_format"]["json_schema"]["name"] == "Place"
    model.script["expert"] = Say("no such model", status=404)
    with pytest.raises(openai.APIError, match="no such model"):
        async for _ in await client.responses.create(model="moot", input="Hello", stream=True):
            pass
