"""One deployment for all the tests of a module, with a fresh script for each."""

import contextlib

import openai

from tests.support.deployment import Deployment
from tests.support.model_server import ModelServer

FRESH = {"Cache-Control": "no-cache"}
CACHED = {"Cache-Control": ""}


@contextlib.asynccontextmanager
async def shared(folder, *plus):
    """Its `model` is the scripted server, and its `client` OpenAI's SDK. Requests pass the cache by."""
    with ModelServer() as model:
        async with contextlib.aclosing(Deployment(folder, model)) as moot:
            moot.config["cache"] = {"timeout": 4}
            await moot.start(plus=plus)
            moot.http.headers.update(FRESH)
            moot.model, moot.usual_script = model, dict(model.script)
            async with openai.AsyncOpenAI(
                base_url=f"{moot.url}/v1", api_key="unused", default_headers=FRESH
            ) as moot.client:
                yield moot


def fresh_model(moot):
    moot.model.script = dict(moot.usual_script)
    moot.model.calls.clear()
    return moot.model


def tool(name, **properties):
    parameters = {"type": "object", "properties": {k: {"type": v} for k, v in properties.items()}}
    function = {
        "name": name,
        "description": f"Does {name}",
        "parameters": parameters | {"required": [*properties]},
    }
    return {"type": "function", "function": function}


def asking(content):
    return [{"role": "user", "content": content}]


async def chat(moot, messages, **fields):
    """The completion, and its run's state."""
    messages = asking(messages) if isinstance(messages, str) else messages
    raw = await moot.client.chat.completions.with_raw_response.create(
        messages=messages, **{"model": "moot"} | fields
    )
    return raw.parse(), await moot.state(raw.headers["x-moot-run-id"])
