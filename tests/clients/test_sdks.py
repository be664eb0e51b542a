"""Other clients than OpenAI's Python SDK, and the examples in the manual."""

import asyncio
import contextlib
import json
import re
import shlex
import shutil
import sys
import time
from pathlib import Path

import jsonschema
import pytest

from moot_contracts.values import Demands, Sampling, Turn
from moot_runtime import settings
from moot_runtime.errors import PromptTooLong, Unsupported
from moot_runtime.models.providers import _litellm
from moot_runtime.models.seam import Prompt, user
from moot_runtime.models.served import ServedModel
from tests.support.deployment import eventually
from tests.support.model_server import Say
from tests.support.shared import asking, tool

ROOT = Path(__file__).parents[2]
NODE_SDK = ROOT / ".venv" / "openai-node"
ADDRESS = "http://127.0.0.1:8000"
WEATHER = tool("weather", city="string")
needs_node = pytest.mark.skipif(
    not (shutil.which("node") and NODE_SDK.exists()),
    reason="needs node, and OpenAI's Node SDK, which `make test` fetches where npm is installed",
)


def blocks(language, *pages):
    texts = ((ROOT / page).read_text("utf-8") for page in pages)
    return [block for text in texts for block in re.findall(rf"```{language}\n(.+?)```", text, re.S)]


def agent(call):
    """Calls the weather tool, then repeats its result."""
    if call.body["messages"][-1]["role"] == "tool":
        return call.last
    return Say(calls=[("weather", '{"city": "Oslo"}')]) if "tools" in call.body else "A scripted answer."


async def output_of(*command, source="", cwd=None):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), asyncio.subprocess.PIPE)
    process = await asyncio.create_subprocess_exec(*command, cwd=cwd, **pipes)
    out, err = await process.communicate(source.encode())
    assert process.returncode == 0, err.decode()
    return out.decode()


@needs_node
async def test_the_node_sdk(moot, model):
    model.script["expert"] = agent
    (example,) = blocks("js", "docs/clients.md")
    for source, expected in ((example, "40.8"), (Path(__file__).with_name("sdk.mjs").read_text(), "done")):
        source = source.replace(ADDRESS, moot.url)
        assert expected in await output_of("node", "--input-type=module", source=source, cwd=NODE_SDK)


async def test_litellm(moot, model):
    model.script["expert"] = agent
    litellm, place = _litellm(), {"api_base": f"{moot.url}/v1", "api_key": "unused"}

    async def streamed(**fields):
        stream = await litellm.acompletion("openai/moot", asking("Hello"), stream=True, **place, **fields)
        return litellm.stream_chunk_builder([chunk async for chunk in stream])

    reply = await streamed(stream_options={"include_usage": True})
    assert (reply.choices[0].message.content, reply.usage.total_tokens) == ("A scripted answer.", 13)
    (call,) = (await streamed(tools=[WEATHER])).choices[0].message.tool_calls
    assert json.loads(call.function.arguments) == {"city": "Oslo"}


@pytest.mark.parametrize("responses", [False, True])
async def test_langchain(moot, model, responses):
    from langchain_openai import ChatOpenAI

    model.script["expert"] = agent
    llm = ChatOpenAI(model="moot", base_url=f"{moot.url}/v1", api_key="unused", use_responses_api=responses)
    first, *rest = [
        chunk async for chunk in llm.astream("Hello", **({} if responses else {"stream_usage": True}))
    ]
    whole = sum(rest, first)
    assert (whole.text, whole.usage_metadata["total_tokens"]) == ("A scripted answer.", 13)
    bound = llm.bind_tools([WEATHER])
    calling = await bound.ainvoke("Do I need a coat?")
    assert calling.tool_calls[0]["args"] == {"city": "Oslo"}
    result = {"role": "tool", "tool_call_id": calling.tool_calls[0]["id"], "content": "Cold"}
    assert (await bound.ainvoke([*asking("Do I need a coat?"), calling, result])).text == "Cold"


@pytest.mark.parametrize("example", blocks("python", "README.md", "docs/api.md", "docs/clients.md"), ids=len)
async def test_a_python_example_gets_the_exact_answer(moot, model, capsys, example):
    _litellm()
    await asyncio.to_thread(exec, example.replace(ADDRESS, moot.url), {})
    assert "40.8" in capsys.readouterr().out.splitlines()[-1]
    assert model.calls == []


@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
async def test_the_curl_example(moot):
    example = next(block for block in blocks("sh", "docs/api.md") if "/v1/runs" in block)
    state = await output_of(*shlex.split(example.replace(ADDRESS, moot.url)), "--noproxy", "*")
    assert "40.8" in json.loads(state)["final_answer"]


def back_end(model, line, folder):
    """The model that a line of the manual names, moved to the scripted server."""
    env = dict(word.split("=") for word in line.split() if "=" in word)
    base = model.url.removesuffix("/v1") if "ollama" in line else model.url
    (config := folder / "moot.toml").touch()
    loaded = settings.load(env | {"MOOT_API_BASE": base, "MOOT_CONFIG": str(config)})
    return ServedModel(loaded.model("default"), None, None)


@pytest.mark.parametrize("line", blocks("sh", "docs/clients.md")[-1].splitlines())
async def test_a_back_ends_example_answers(model, line, tmp_path):
    reply = await back_end(model, line, tmp_path).complete(Prompt([user("Hello")]), until=time.time() + 60)
    assert reply.text == "A scripted answer."
    assert f"/{model.calls[0].body['model']} " in line


async def test_ollama_gets_the_penalties_and_no_request_that_it_would_cut(model, tmp_path):
    ollama, until = back_end(model, "MOOT_MODEL=ollama_chat/x", tmp_path), time.time() + 60
    await ollama.complete(
        Prompt([user("Hi")], Sampling(frequency_penalty=0.5, presence_penalty=1)), until=until
    )
    options = {"frequency_penalty": 0.5, "presence_penalty": 1, "repeat_penalty": 1, "num_ctx": 4096}
    assert model.calls[0].body["options"] == options
    with pytest.raises(PromptTooLong, match="raise its `context`"):
        await ollama.complete(Prompt([user("word " * 4000)], demands=Demands(), whole=True), until=until)
    picture = Turn(role="user", content="", parts=[{"type": "image_url", "image_url": {"url": "data:"}}])
    with pytest.raises(Unsupported, match="takes no images"):
        await ollama.complete(Prompt([picture], whole=True), until=until)


@pytest.mark.parametrize(
    ("place", "name", "question", "answer"),
    [
        (0, "reverse", "Say this backwards: drawer", "reward"),
        (1, "shout", "Shout this in capitals: hi", "HI"),
    ],
)
async def test_a_branch_from_outside_the_repository(moot, model, tmp_path, place, name, question, answer):
    (script := tmp_path / "mine.py").write_text(blocks("python", "docs/own-branch.md")[place])
    model.script["judge"] = json.dumps({"1": [name]})
    process = await asyncio.create_subprocess_exec(sys.executable, script, cwd=tmp_path, env=moot.environ())
    try:
        await eventually(lambda: moot.host.roster.has(name), 90)
        for earlier in ([], [{"role": "system", "content": "A long prompt. " * 2000}]):
            state = await moot.ask(messages=[*earlier, *asking(question)])
            assert (state["final_answer"], state["worker_results"][0]["assignment"]["branch"]) == (
                answer,
                name,
            )
        stored = await moot.host.log.records.last(f"moot.v1.{state['id']}.0.result.t1")
        schema = json.loads((ROOT / "contracts/schemas/v1/Result.json").read_text())
        jsonschema.validate(json.loads(stored.data), schema)
    finally:
        with contextlib.suppress(ProcessLookupError):
            process.terminate()
        await process.wait()


def test_the_branch_in_the_pipeline_page_is_the_one_that_is_run():
    (inside,), outside = blocks("python", "docs/pipeline.md"), blocks("python", "docs/own-branch.md")[0]
    exec(inside, found := {})
    assert found["build"]("reverse", None).offer() == found["OFFER"]
    assert inside[inside.index("EXAMPLES =") : inside.index("def build")] in outside
