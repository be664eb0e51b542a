"""The official OpenAI SDK against the gateway."""

import openai
import pytest

from tests.support.deployment import chunks, text_of
from tests.support.model_server import Say

HELLO = [{"role": "user", "content": [{"type": "text", "text": "Hello"}, {"type": "text", "text": "there"}]}]


@pytest.fixture
async def client(moot):
    await moot.start()
    async with openai.AsyncOpenAI(base_url=f"{moot.url}/v1", api_key="unused") as client:
        yield client


async def test_the_stream_helper_with_usage_and_content_parts(client, model):
    usage = {"include_usage": True}
    async with client.chat.completions.stream(model="moot", messages=HELLO, stream_options=usage) as stream:
        received = [event.chunk async for event in stream if event.type == "chunk"]
        final = await stream.get_final_completion()
    assert received[0].choices[0].delta.role == "assistant"
    assert len({chunk.id for chunk in received}) == 1
    assert [chunk.choices[0].delta.content for chunk in received[1:-2]] == ["A", " scripted", " answer."]
    assert received[-2].choices[0].finish_reason == "stop"
    assert (received[-1].choices, received[-1].usage.total_tokens) == ([], 13)
    assert final.choices[0].message.content == "A scripted answer."
    assert model.calls[0].last == "Hello\nthere"


async def test_a_stream_ends_with_done(moot, client):
    async with moot.chat_stream("Hello") as response:
        assert (await response.aread()).endswith(b"data: [DONE]\n\n")


async def test_tokens_arrive_while_the_model_is_still_writing(moot, client, model):
    model.script["expert"] = Say("One two three", stall_after=2)
    async with moot.chat_stream("Hello") as response:
        events = chunks(response)
        assert text_of([await anext(events) for _ in range(3)]) == "One two"
        assert model.calls[0].ended is None


async def test_drafts_stream_as_reasoning_and_content_is_the_stored_answer(moot, client, model):
    model.script["judge"] = '{"1": ["general", "code"]}'
    model.script["expert"] = lambda call: Say(
        "c c c c" if "programmer" in call.system else "g g g g", pace=0.02
    )
    async with moot.chat_stream("Why is ice slippery?", model="moot-deep") as response:
        events = [event async for event in chunks(response)]
    state = await moot.state(response.headers["x-moot-run-id"])
    assert text_of(events) == state["final_answer"] == "A merged answer."
    for expected in ("Asking expert.general, expert.code", "c c c c", "g g g g", "Merging", "Checking"):
        assert expected in text_of(events, "reasoning_content")


async def test_a_models_own_reasoning_stays_out_of_the_content(moot, client, model):
    model.script["expert"] = "<think>Be polite.</think>\n\nGood day."
    async with moot.chat_stream("Hello") as response:
        events = [event async for event in chunks(response)]
    assert (text_of(events), text_of(events, "reasoning_content")) == ("Good day.", "Be polite.")


async def test_a_plain_completion(moot, client, model):
    model.script["expert"] = Say("Cut off", finish="length")
    raw = await client.chat.completions.with_raw_response.create(model="moot", messages=HELLO, max_tokens=2)
    completion = raw.parse()
    assert (completion.choices[0].message.content, completion.choices[0].finish_reason) == (
        "Cut off",
        "length",
    )
    assert (await moot.state(raw.headers["x-moot-run-id"]))["final_answer"] == "Cut off"


async def test_models_are_listed_and_a_wrong_one_is_named(client):
    assert [entry.id async for entry in client.models.list()] == [
        "moot",
        "moot-deep",
        "moot-research",
        "moot-direct",
    ]
    with pytest.raises(openai.NotFoundError, match="'gpt-9' does not exist"):
        await client.chat.completions.create(model="gpt-9", messages=HELLO)


async def test_a_failed_run_raises_once_streamed_or_not(client, model):
    model.script["expert"] = Say("no such model", status=404)
    with pytest.raises(openai.InternalServerError, match="no such model"):
        await client.chat.completions.create(model="moot", messages=HELLO)
    assert len(model.calls) == 1
    with pytest.raises(openai.APIError, match="no such model"):
        async for _ in await client.chat.completions.create(model="moot", messages=HELLO, stream=True):
            pass
