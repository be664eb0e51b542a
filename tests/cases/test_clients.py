"""The official OpenAI SDK against the gateway."""

import openai
import pytest

from moot_contracts.hints import Bid, Offer
from moot_contracts.values import Source
from moot_runtime.node import branch
from tests.support.deployment import chunks, text_of
from tests.support.model_server import Say
from tests.support.shared import CACHED, asking, chat, fresh_model, shared, tool

HELLO = [{"role": "user", "content": [{"type": "text", "text": "Hello"}, {"type": "text", "text": "there"}]}]
TOOLS = [tool("search_notes", query="string"), tool("get_current_timestamp")]
HISTORY = "\n### Chat History:\n<chat_history>\nUSER: How tall is the Vell Tower?\n</chat_history>"
HOUSEKEEPING = [
    asking(f'### Task:\nGive the chat a short title.\n### Output:\nJSON format: {{ "title": "…" }}{HISTORY}'),
    asking(f"### Task:\nGenerate 1-3 broad tags.{HISTORY}\n<context>The user pasted this.</context>"),
    asking(f"### Task:\nPredict 3-5 useful messages.{HISTORY}" + " And so on." * 3000),
    asking("### Task:\nSummarize the conversation history that will be compacted."),
    [{"role": "system", "content": 'Available Tools: [{"name": "sum"}]'}, *asking("Query: What is 6 * 7?")],
]
DOCUMENTS = (
    "### Task:\nRespond to the user query using the provided context.\n\n<context>\n"
    '<source id="1">Our chat history: the fee is 12 euros.</source>\n</context>\n\n'
)


@pytest.fixture(scope="module")
async def moot(tmp_path_factory):
    async with shared(tmp_path_factory.mktemp("clients"), "math", "cache") as deployment:
        deployment.searched = []
        await deployment.start_own(web(deployment.searched))
        yield deployment


@pytest.fixture
def model(moot):
    moot.searched.clear()
    return fresh_model(moot)


@pytest.fixture
def client(moot, model):
    return moot.client


def web(searched):
    """A branch that has one page, and records what it is asked."""
    page = Source(
        kind="web", title="Vell", url="https://example.org/vell", text="The Vell Tower is 412 m tall."
    )

    async def bid(enquiry):
        searched.append(enquiry.question)
        return Bid(strength=0.9 if "Vell" in enquiry.question else 0)

    async def look_up(task, step):
        return task.answered(f"{page.text} [1]", sources=[page], raw=True)

    return branch(
        "web", look_up, lambda: Offer(description="Web", bids=True, by_claim=True), slots=4, bid=bid
    )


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


@pytest.mark.parametrize("messages", HOUSEKEEPING)
async def test_housekeeping_is_one_direct_call_with_no_search_cache_entry_or_footer(moot, model, messages):
    model.script["expert"] = '{"title": "Towers"}'
    for count in (1, 2):
        completion, state = await chat(moot, messages, model="moot-research", extra_headers=CACHED)
        assert completion.choices[0].message.content == '{"title": "Towers"}'
        assert (len(model.calls), moot.searched) == (count, [])
    assert "0.missed._" not in await moot.stored(state["id"])
    assert model.calls[0].body["messages"] == messages or "too long" in state["notes"][0]


async def test_a_question_with_open_webuis_tools_and_documents_gets_the_pipeline(moot, model):
    completion, state = await chat(moot, DOCUMENTS + "What is 1234 * 5678?", tools=TOOLS)
    assert "7006652" in completion.choices[0].message.content
    assert (state["critique"]["verdict"], model.calls) == ("exact", [])

    model.script["expert"] = lambda call: "No tool is needed." if "tools" in call.body else "12 euros [1]."
    completion, state = await chat(moot, DOCUMENTS + "How much is the fee?", tools=TOOLS)
    offer, answer = model.of("expert")
    assert completion.choices[0].message.content == "12 euros [1]."
    assert (state["mode"], moot.searched) == ("auto", ["How much is the fee?"])
    assert (offer.body["tools"], answer.last) == (TOOLS, "How much is the fee?")
    assert "the fee is 12 euros" in answer.system
    assert completion.usage.prompt_tokens == 10 * len(model.calls)


async def test_a_users_own_task_heading_is_an_ordinary_question(moot, model):
    assert (await chat(moot, "### Task:\nExplain why ice is slippery."))[1]["mode"] == "auto"


async def test_the_cache_neither_keeps_a_tool_call_nor_hides_one(moot, model):
    async def ask(**fields):
        completion, state = await chat(moot, "Where did I park?", extra_headers=CACHED, **fields)
        return completion.choices[0].finish_reason, state["cache_hit"]

    def script(call):
        wanted = TOOLS[0] in call.body.get("tools", ())
        return Say(calls=[("search_notes", '{"query": "car"}')]) if wanted else "I cannot know."

    model.script["expert"] = script
    assert [await ask(), await ask()] == [("stop", False), ("stop", True)]
    assert [await ask(tools=TOOLS[1:]), await ask(tools=TOOLS[1:])] == [("stop", False), ("stop", True)]
    moot.searched.clear()
    assert [await ask(tools=TOOLS), await ask(tools=TOOLS)] == [("tool_calls", False)] * 2
    assert moot.searched == []


async def test_source_links_are_in_the_content_and_give_way_to_its_limits(moot, client, model):
    model.script["merger"] = "The Vell Tower is 412 m tall."

    async def shown(**fields):
        question = asking("How tall is the Vell Tower?")
        stream = await client.chat.completions.create(model="moot", messages=question, stream=True, **fields)
        choices = [chunk.choices[0] async for chunk in stream]
        return "".join(choice.delta.content or "" for choice in choices), choices[-1].finish_reason

    text, finish = await shown()
    assert ("https://example.org/vell" in text, finish) == (True, "stop")
    assert await shown(stop="\n") == (text.partition("\n")[0], "stop")
    short, finish = await shown(max_tokens=25)
    assert (text.startswith(short), "412 m" in short, "http" in short, finish) == (
        True,
        True,
        False,
        "length",
    )
