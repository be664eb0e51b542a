"""A real, tiny language model: downloaded, converted and served by llama.cpp."""

import json

import pytest

from moot_runtime.errors import ModelError, SetupError
from moot_runtime.local import weights
from tests.support.deployment import chunks, text_of

TINY = "HuggingFaceTB/SmolLM2-135M-Instruct"


async def test_a_hub_model_answers_through_the_whole_path(moot):
    moot.config["models"]["default"] = {"name": f"local/{TINY}", "context": 1024}
    await moot.start(minus=["planner"])
    await moot.start("planner")
    assert len(list((moot.folder / "data").glob("llama-*.json"))) == 1
    async with moot.chat_stream("What is the capital of France?", temperature=0, max_tokens=12) as response:
        events = [event async for event in chunks(response)]
    assert "Paris" in text_of(events)
    state = await moot.state(response.headers["x-moot-run-id"])
    assert state["worker_results"][0]["confidence"]["basis"] == "logprobs"
    deep = await moot.ask("What is the capital of France?", mode="deep", max_tokens=8)
    assert (deep["status"], deep["plan"]["route"]) == ("completed", "judge")
    shape = {"type": "object", "properties": {"on": {"type": "boolean"}}, "required": ["on"]}
    tools = [{"type": "function", "function": {"name": "lamp", "parameters": shape}}]
    async with moot.chat_stream("Turn the lamp on.", tools=tools, tool_choice="required") as response:
        await response.aread()
    state = await moot.state(response.headers["x-moot-run-id"])
    assert set(json.loads(state["tool_calls"][0]["arguments"])) == {"on"}
    assert ("no place for tools" in state["notes"][0], state["usage"]["model_calls"]) == (True, 1)


async def test_a_file_that_is_no_model_is_named(moot, tmp_path):
    (tmp_path / "broken.gguf").write_bytes(b"not a model")
    moot.config["models"]["default"] = {"name": str(tmp_path / "broken.gguf")}
    with pytest.raises(ModelError, match=r"could not load .*broken\.gguf"):
        await moot.start()


def test_a_folder_gives_its_gguf_file_or_says_what_is_wrong(tmp_path):
    with pytest.raises(SetupError, match="neither a GGUF file nor a readable checkpoint"):
        weights.prepare(str(tmp_path))
    (tmp_path / "config.json").write_text('{"model_type": "mamba"}')
    (tmp_path / "tokenizer.json").write_text("{}")
    with pytest.raises(SetupError, match="'mamba' model is not"):
        weights.prepare(str(tmp_path))
    (tmp_path / "a.gguf").touch()
    assert weights.prepare(str(tmp_path)) == tmp_path / "a.gguf"
    (tmp_path / "b.gguf").touch()
    with pytest.raises(SetupError, match="several GGUF files"):
        weights.prepare(str(tmp_path))
