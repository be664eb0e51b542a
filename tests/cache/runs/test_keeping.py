"""Which answers are kept, and until when."""

import threading
import time
from types import SimpleNamespace

from moot_runtime.sources.catalog import Catalog
from tests.cache.runs.asking import QUESTION, REWORDED, entries, filed, hits, start, turns
from tests.pipeline.test_sources import CITY, TOWER, knowing
from tests.support.clock import stopped_clock
from tests.support.deployment import eventually
from tests.support.library import upload
from tests.support.model_server import Say


async def test_cut_failed_and_creative_answers_are_not_kept(moot, model):
    await start(moot)
    model.script["expert"] = Say("Cut", finish="length")
    assert (await moot.ask(QUESTION))["finish"] == "length"
    model.script["expert"] = Say("No.", status=400)
    assert (await moot.ask(QUESTION))["status"] == "failed"
    model.script["expert"] = Say("One two three", stall_after=1)
    with stopped_clock():
        assert (await moot.ask(QUESTION, deadline_seconds=2))["status"] == "partial"
    model.script["expert"] = "Something new."
    for _ in range(2):
        for question in ("Tell me a joke", "Draft a polite email", "Pick a random number"):
            assert not await hits(moot, question)
        assert not await hits(moot, QUESTION, temperature=1.5)
    assert await entries(moot) == 0


async def test_what_a_fallback_model_wrote_is_not_kept(moot, model):
    default = moot.config["models"]["default"]
    moot.config["models"] = {
        "default": default | {"fallbacks": ["spare"]},
        "spare": default | {"name": "openai/spare"},
    }
    model.script["expert"] = lambda call: Say(
        "Canberra.", status=200 if call.body["model"] == "spare" else 503
    )
    await start(moot)
    assert (await moot.ask(QUESTION))["status"] == "completed"
    assert await entries(moot) == 0


async def test_a_hit_keeps_sources_critique_and_confidence_and_web_answers_expire(moot, model, monkeypatch):
    model.script["merger"] = "The Vell Tower is 412 m tall."
    await start(moot)
    await moot.start_own(knowing(sources=(TOWER, CITY)))
    question, same = "How tall is the Vell Tower?", ("final_answer", "sources", "critique", "confidence")
    first, second = await moot.ask(question), await moot.ask(question)
    assert second["cache_hit"] and first["sources"] and first["confidence"]
    assert [second[field] for field in same] == [first[field] for field in same]
    model.script["merger"], model.script["verifier"] = "The Vell Tower is 530 m tall [1].", "No"
    later = SimpleNamespace(time=lambda: time.time() + moot.host.settings.cache.keep_briefly)
    with monkeypatch.context() as patch:
        patch.setattr("moot_services.cache.kept.time", later)
        assert not (await moot.ask(question))["cache_hit"], "it has expired"
    assert not (await moot.ask(question))["cache_hit"], "what failed its check was kept"


async def test_what_depends_on_the_time_expires_and_the_rest_stays(moot):
    moot.config["cache"]["keep_briefly"] = 0
    await start(moot, "tools")
    timely = [
        turns("What is the weather in Oslo?"),
        turns("Wer ist heute Bundeskanzler?"),
        turns("Who won yesterday?", "Nobody.", "And in Oslo?"),
    ]
    for messages in [*timely, turns(QUESTION)]:
        assert not await hits(moot, messages=messages)
        assert await hits(moot, messages=messages) == (messages not in timely)


async def test_a_tool_answer_that_read_the_clock_is_not_kept(moot):
    await start(moot, "tools")
    for question, kept in (("How many days until 1 January 2090?", False), ("Convert 3 miles to km", True)):
        assert (await moot.ask(question))["mcp_result"]["exact"]
        assert await hits(moot, question) == kept


async def test_a_change_of_sources_retires_all_but_what_code_computed(moot, model):
    await start(moot, "ingest", "math")
    for question in (QUESTION, "17% of 240"):
        await moot.ask(question)
    await filed(moot)
    (source,) = await upload(moot, {"notes.txt": "The capital has moved to Orm."})
    assert not await hits(moot, REWORDED)
    await filed(moot)
    assert await hits(moot, QUESTION) and await hits(moot, "17% of 240")
    assert (await moot.http.delete(f"/v1/sources/{source['id']}")).is_success
    changed, calls = threading.Event(), len(model.calls)
    model.script["expert"] = Say("Written while a source changed.", stall_after=0, resume=changed)
    run = await moot.ask(QUESTION, wait=False)
    await eventually(lambda: len(model.calls) > calls)
    await Catalog(moot.host.connection).announce("local")
    changed.set()
    assert not (await moot.ended(run["id"]))["cache_hit"]
    assert not await hits(moot, QUESTION)
