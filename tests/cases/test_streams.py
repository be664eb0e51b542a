"""A model's stream as servers really send it, read directly and through LiteLLM."""

import json
import time

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from moot_contracts.values import Demands
from moot_runtime.errors import ModelError, ModelUnavailable, PromptTooLong
from moot_runtime.models import loopback
from moot_runtime.models.seam import Prompt, user
from moot_runtime.models.served import ServedModel
from moot_runtime.settings import ModelSettings

DIRECT, THROUGH_LITELLM = "openai/small", "openai/gpt-small"
both_ways = pytest.mark.parametrize("name", [DIRECT, THROUGH_LITELLM])


def event(delta=None, finish=None):
    choice = {"index": 0, "delta": delta or {}, "finish_reason": finish}
    return f"data: {json.dumps({'id': 'c', 'created': 1, 'model': 'm', 'choices': [choice]})}\n\n"


async def reply(name, text, status=200, **fields):
    async def complete(_):
        return web.Response(text=text, status=status, content_type="text/event-stream")

    app = web.Application()
    app.router.add_post("/v1/chat/completions", complete)
    async with TestServer(app) as server:
        model = ServedModel(ModelSettings(name=name, api_base=str(server.make_url("/v1/"))), None, None)
        return await model.complete(Prompt([user("Hello")], **fields), until=time.time() + 120)


@pytest.mark.parametrize(
    ("name", "api_base", "direct"),
    [
        ("./model.gguf", None, True),
        (DIRECT, "http://localhost:8001/v1", True),
        (DIRECT, "http://[::1]/v1/", True),
        (DIRECT, None, False),
        (DIRECT, "http://localhost.example/v1", False),
        (DIRECT, "http://me:secret@localhost/v1", False),
        (DIRECT, "https://localhost/v1", False),
        ("openai/o3-mini", "http://localhost/v1", False),
        (THROUGH_LITELLM, "http://localhost/v1", False),
        ("ollama_chat/small", "http://localhost:11434", False),
    ],
)
def test_only_a_plain_server_on_this_machine_is_called_directly(name, api_base, direct):
    assert loopback.reaches(ModelSettings(name=name, api_base=api_base)) is direct


@both_ways
async def test_comments_line_ends_and_long_events_do_not_matter(name):
    long = "é " * 200_000
    events = [": ping\n\n", event({"reasoning": "Hm."}), event({"content": long}), event(finish="length")]
    said = await reply(name, "".join(events).replace("data: ", "data:").replace("\n", "\r\n"))
    assert (said.text, said.finish) == (long, "length")


@both_ways
async def test_a_tool_call_is_joined_up(name):
    head = {"index": 0, "id": "call_1", "type": "function", "function": {"name": "look", "arguments": '{"a"'}}
    deltas = [head, {"index": 0, "function": {"arguments": ": 1}"}}]
    text = "".join(event({"tool_calls": [delta]}) for delta in deltas) + event(finish="tool_calls")
    [call] = (await reply(name, text, demands=Demands(tools=({"name": "look"},)))).tool_calls
    assert (call.id, call.name, call.arguments) == ("call_1", "look", '{"a": 1}')


@both_ways
async def test_an_error_in_the_stream_is_no_answer(name):
    with pytest.raises(ModelError, match="Out of memory"):
        await reply(name, event({"content": "Half"}) + 'data: {"error": {"message": "Out of memory"}}\n\n')


@both_ways
async def test_an_error_keeps_its_cause(name):
    said = {"error": {"code": 400, "message": "The request exceeds the available context size"}}
    with pytest.raises(PromptTooLong):
        await reply(name, json.dumps(said), 400)
    with pytest.raises(ModelUnavailable, match=r"Bad Gateway|502"):
        await reply(name, "Bad Gateway", 502)


@pytest.mark.parametrize("text", [event({"content": "Half"}), "<html>Hello</html>", "data: {no\n\n"])
async def test_what_is_not_a_whole_stream_is_no_answer(text):
    with pytest.raises(ModelUnavailable, match="It sent"):
        await reply(DIRECT, text)
