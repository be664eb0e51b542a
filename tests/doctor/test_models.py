"""Against scripted back ends with the faults of real ones, and against llama.cpp."""

import re

import pytest
from aiohttp import web

from moot.doctor import models
from tests.doctor.findings import only, report
from tests.support import toy_weights
from tests.support.model_server import FOR_EVER, Say
from tests.support.ports import free_port


def check(moot, seconds=90, measure=False, **table):
    moot.config["models"]["default"] |= table
    settings = moot.settings()
    return report(models.check(settings, settings.model("default"), seconds, measure=measure))


def counting(model, monkeypatch, most):
    """Has it count a token a word, up to that many."""
    write = web.StreamResponse.write

    async def counted(response, data):
        count = min(most, 20 + len(model.calls[-1].last.split()))
        await write(response, data.replace(b'"prompt_tokens": 10', b'"prompt_tokens": %d' % count))

    monkeypatch.setattr(web.StreamResponse, "write", counted)


async def test_a_sound_back_end(moot, model, monkeypatch):
    counting(model, monkeypatch, 10_000)
    model.script["expert"] = lambda call: '{"colour": "teal"}' if "response_format" in call.body else "Hello"
    lines = await check(moot)
    assert [line[:2] for line in lines] == ["ok"] * 4
    assert "read a prompt of 4032" in lines[-1]


async def test_one_that_supports_little_and_counts_nothing(moot, model):
    def plain(call):
        return (
            Say("Unknown parameter", status=400) if {"response_format", "logprobs"} & set(call.body) else "Hi"
        )

    model.script["expert"] = plain
    _, logprobs, schema, context = await check(moot)
    assert logprobs.startswith("warn: It gives no log-probabilities")
    assert schema.startswith("warn: It does not enforce a JSON schema")
    assert re.match("warn: .* may have cut it unseen", context)


async def test_a_prompt_that_is_silently_cut(moot, model, monkeypatch):
    counting(model, monkeypatch, 2048)
    assert re.search("silently cut .* `context = 2048`", only(await check(moot), "fail"))


async def test_a_large_context_is_tried_only_when_asked(moot, model, monkeypatch):
    counting(model, monkeypatch, 20_000)
    assert "not tried" in (await check(moot, context=32_000))[-1]
    assert max(len(call.last) for call in model.calls) < 100
    assert "`context = 20000`" in only(await check(moot, measure=True), "fail")


async def test_a_model_that_reasons_first_is_given_room(moot, model):
    model.script["expert"] = lambda call: Say("" if call.body.get("max_tokens") else "Hi", reasoning="Hmm")
    assert (await check(moot))[0].startswith("ok: It answered")


@pytest.mark.parametrize(
    ("say", "table", "wanted"),
    [
        (Say("No", status=401), {}, "Put a valid key"),
        (Say("No", status=404), {}, "Correct `name`"),
        (Say("No", status=503), {}, "Start its server"),
        (Say("Hi"), {"api_key_env": "UNSET_KEY"}, "Put a valid key in UNSET_KEY"),
        (Say(wait=FOR_EVER), {"seconds": 0.5}, "raise --timeout"),
    ],
)
async def test_each_fault_has_its_fix(moot, model, say, table, wanted):
    model.script["expert"] = say
    [line] = await check(moot, **table)
    assert line.startswith("fail")
    assert wanted in line


async def test_a_model_is_not_downloaded_to_be_checked(moot):
    moot.config["models"]["default"] = {"name": "local/nobody/nothing"}
    [line] = await check(moot)
    assert line.startswith("warn: It has not been downloaded")


@pytest.mark.parametrize("name", ["./absent.gguf", "absent.gguf"])
async def test_a_missing_file_is_named_with_the_place_where_it_was_sought(moot, monkeypatch, name):
    monkeypatch.chdir(moot.folder)
    moot.config["models"]["default"] = {"name": name}
    [line] = await check(moot)
    assert line.startswith(f"fail: The model {name} does not exist (looked for {moot.folder}/absent.gguf)")
    assert ("MOOT_MODEL" in line, ".log" in line) == (True, False)


async def test_the_context_of_a_model_that_moot_runs(moot, tmp_path):
    moot.config["models"]["default"] = {"name": str(toy_weights.write(tmp_path / "toy.gguf"))}
    assert (await check(moot, context=512))[-1].endswith("Moot uses 512 tokens, and its server states 512")


async def test_moot_model_serves_behind_a_key_and_its_real_context_is_found(moot, tmp_path, monkeypatch):
    port, weights = free_port(), toy_weights.write(tmp_path / "toy.gguf")
    arguments = "model", str(weights), "--port", str(port), "--context", "1024"
    status, _, said = await moot.command(*arguments)
    assert (status, "MOOT_MODEL_KEY" in said) == (1, True)
    server = await moot.spawn(*arguments, MOOT_MODEL_KEY="the-right-key")
    monkeypatch.setenv("KEY", "a-wrong-key")
    assert "did not accept the API key" in only(
        await check(moot, api_base=f"{moot.url}/v1", api_key_env="KEY"), "fail"
    )
    monkeypatch.setenv("KEY", "the-right-key")
    assert "`context = 1024`" in only(await check(moot), "fail")
    found = re.search(r"refuses prompts beyond about (\d+)", only(await check(moot, measure=True), "fail"))
    assert 1024 - 160 <= int(found[1]) <= 1024
    server.terminate()
    assert await server.wait() == 0
