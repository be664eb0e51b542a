"""What hits and what misses, on Chroma on disk and on a Chroma server."""

import asyncio
import threading

from moot_runtime.chroma import Chroma
from moot_runtime.embeddings import Embedder
from moot_services.cache.vectors import Vectors
from tests.cache.runs.asking import (
    NO_CACHE,
    NO_STORE,
    QUESTION,
    REWORDED,
    entries,
    filed,
    hits,
    rate,
    start,
    start_cache,
    turns,
)
from tests.support.deployment import chunks, eventually, text_of
from tests.support.model_server import Say

CODE = "```python\ndef add(a, b):\n\treturn a  + b  # é\n```\n\n"


async def vectors(moot):
    """By collection. The cache must be stopped, if Chroma is on disk."""
    chroma = Chroma(moot.settings(), "cache")
    try:
        return {name: await chroma.use(name, lambda it: it.get()) for name in await chroma.names()}
    finally:
        await chroma.aclose()


async def test_another_wording_hits_and_another_meaning_misses(moot, monkeypatch, either_chroma):
    writing, may_write, add = asyncio.Event(), asyncio.Event(), Vectors.add

    async def held_back(*arguments):
        writing.set()
        await may_write.wait()
        await add(*arguments)

    monkeypatch.setattr(Vectors, "add", held_back)
    await start(moot, "math")
    first = await moot.ask(QUESTION)
    assert [visit["node"] for visit in first["agent_history"]][:2] == ["cache", "planner"]
    assert (first["cache_hit"], first["cache_match"]) == (False, None)
    await eventually(writing.is_set)
    for _ in ("while its vector is being written", "from Chroma"):
        state = await moot.ask(REWORDED)
        assert (state["cache_hit"], state["final_answer"], state["query"]) == (True, "Answer 1.", REWORDED)
        assert (state["cache_match"]["question"], state["cache_match"]["run"]) == (QUESTION, first["id"])
        assert 0.7 < state["cache_match"]["similarity"] < 1
        assert [visit["node"] for visit in state["agent_history"]] == ["cache"]
        assert (state["usage"]["model_calls"], state["plan"]) == (0, None)
        may_write.set()
        await filed(moot)
    for question in ("How do I enable 2FA?", "How do I disable 2FA?", "17% of 240", "17% of 340"):
        assert not await hits(moot, question)
    assert await hits(moot, "17% of 240")


async def test_a_bad_or_erased_answer_is_never_given_again(moot, model, either_chroma):
    stop = await start(moot)
    for number, (through_a_hit, erasing) in enumerate([(0, 0), (1, 0), (0, 1), (1, 1)], 1):
        state = await moot.ask(QUESTION)
        assert state["final_answer"] == f"Answer {number}."
        if through_a_hit:
            assert (await rate(moot, state, True)).json() == {"good": True}
            await filed(moot)
            state = await moot.ask(REWORDED)
            assert state["cache_hit"]
        await (moot.http.delete(f"/v1/runs/{state['id']}") if erasing else rate(moot, state, False))
        assert await entries(moot) == 0
    last = await moot.ask(REWORDED)
    assert not last["cache_hit"]
    await filed(moot)
    await moot.http.delete(f"/v1/runs/{last['id']}")
    await filed(moot)
    await stop()
    (left,) = (await vectors(moot)).values()
    assert left["ids"] and last["id"] not in str(left) and "Australia" not in str(left)


async def test_another_embedding_model_is_never_shown_the_old_vectors(
    moot, monkeypatch, shared_embedder, either_chroma
):
    class Other(Embedder):
        name = "another/model"

        async def embed(self, texts):
            return (await shared_embedder.embed(texts))[:, :200]

    stop = await start(moot)
    await moot.ask(QUESTION)
    await filed(moot)
    await stop()
    before = await vectors(moot)
    monkeypatch.setattr("moot.hosting.Embedder", Other)
    stop = await start_cache(moot)
    state = await moot.ask(REWORDED, headers=NO_STORE)
    assert (state["cache_hit"], state["notes"]) == (False, [])
    assert await hits(moot, QUESTION)
    await moot.ask("How do I fix a bike?")
    await filed(moot)
    assert await hits(moot, "How can I repair a bicycle?")
    await stop()
    assert not before.keys() & (await vectors(moot)).keys()


async def test_the_size_is_bounded_and_the_newest_stay(moot, either_chroma):
    moot.config["cache"]["max_entries"] = 2
    stop = await start(moot)
    for country in ("Peru", "Chad", "Laos", "Mali"):
        await moot.ask(f"Capital of {country}?")
        await filed(moot)
    assert await entries(moot) == 2
    assert await hits(moot, "What is the capital of Laos?")
    assert not await hits(moot, "Capital of Chad?", headers=NO_STORE)
    await stop()
    assert [len(each["ids"]) for each in (await vectors(moot)).values()] == [2]


async def test_scope_is_a_hard_filter(moot):
    moot.env["MOOT_API_KEYS"] = "ann:secret-a,bob:secret-b"
    moot.http.headers["Authorization"] = "Bearer secret-a"
    await start(moot)
    ways = [
        {"query": QUESTION},
        {"query": QUESTION, "headers": {"Authorization": "Bearer secret-b"}},
        {"query": QUESTION, "mode": "deep"},
        {"query": QUESTION, "temperature": 0},
        {"query": QUESTION, "max_tokens": 50},
        {"query": QUESTION, "without": ["expert.code"]},
        {"messages": turns(QUESTION, system="Answer in French.")},
        {"messages": turns(QUESTION, system="Answer in German.")},
        {"messages": turns("Tell me about Paris", "A city.", "What is its population?")},
        {"messages": turns("Tell me about Tokyo", "A city.", "What is its population?")},
    ]
    first = [await moot.ask(**way) for way in ways]
    assert not any(state["cache_hit"] for state in first)
    again = [await moot.ask(**way, deadline_seconds=100) for way in ways]
    assert [state["cache_match"]["run"] for state in again] == [state["id"] for state in first]
    await filed(moot)
    assert not await hits(moot, messages=turns(REWORDED, system="Answer in Greek."))
    assert (await moot.ask(**ways[1] | {"query": REWORDED}))["cache_match"]["run"] == first[1]["id"]
    assert (await rate(moot, first[1], False)).status_code == 404


async def test_another_model_retires_the_answers(moot):
    stop = await start(moot)
    await moot.ask(QUESTION)
    await stop()
    stop = await start_cache(moot)
    assert await hits(moot, QUESTION)
    await stop()
    moot.config["models"]["default"]["name"] = "openai/another"
    await start_cache(moot)
    assert not await hits(moot, QUESTION)


async def test_a_hit_streams_the_same_text_and_a_cut_stream_is_not_kept(moot, model):
    model.script["expert"] = CODE
    await start(moot)
    question = "Write a Python function that adds two numbers"

    async def streamed():
        async with moot.chat_stream(question) as response:
            events = [event async for event in chunks(response)]
        assert events[-1]["choices"][0]["finish_reason"] == "stop"
        return events, await moot.state(response.headers["x-moot-run-id"])

    (one, miss), plain, (two, hit) = await streamed(), await moot.ask(question), await streamed()
    assert text_of(one) == plain["final_answer"] == text_of(two) == CODE
    assert [state["cache_hit"] for state in (miss, plain, hit)] == [False, True, True]
    assert question in text_of(two, "reasoning_content")

    model.script["expert"] = Say("One two three four.", stall_after=2)
    async with moot.chat_stream(QUESTION) as response:
        async for event in chunks(response):
            if text_of([event]):
                break
    assert (await moot.ended(response.headers["x-moot-run-id"]))["status"] == "cancelled"
    model.script["expert"] = "Whole."
    assert (await moot.ask(QUESTION))["final_answer"] == "Whole."


async def test_cache_control_and_direct_mode(moot):
    await start(moot)

    async def answer(control=None, **fields):
        state = await moot.ask(QUESTION, headers=control and {"Cache-Control": control}, **fields)
        return int(state["final_answer"].strip("Answer ."))

    assert [await answer("no-store"), await answer(), await answer("no-store")] == [1, 2, 2]
    assert [await answer("No-Cache"), await answer()] == [3, 3]
    assert [await answer("no-cache, no-store"), await answer("max-age=600, max-age=soon")] == [4, 3]
    assert [await answer("max-age=0"), await answer(mode="direct"), await answer(mode="direct")] == [5, 6, 7]
    assert (await moot.ask(QUESTION, mode="direct"))["agent_history"][0]["node"] == "planner"


async def test_feedback_is_checked_and_counts_even_before_the_answer(moot, model):
    rated = threading.Event()
    model.script["expert"] = Say("Slow.", stall_after=0, resume=rated)
    await start(moot)
    run = await moot.ask(QUESTION, wait=False, headers=NO_CACHE)
    assert (await rate(moot, run, False)).status_code == 200
    rated.set()
    assert (await moot.ended(run["id"]))["status"] == "completed"
    assert not await hits(moot, QUESTION)
    for body in ({}, {"good": "no"}, {"good": False, "why": "wrong"}):
        response = await moot.http.post(f"/v1/runs/{run['id']}/feedback", json=body)
        assert (response.status_code, response.json()["error"]["code"]) == (400, "invalid_request")
    await asyncio.gather(moot.http.delete(f"/v1/runs/{run['id']}"), rate(moot, run, True))
    await eventually(lambda: _only_tombstones(moot, run))
    assert (await rate(moot, run, True)).status_code == 404


async def _only_tombstones(moot, run):
    return sorted(await moot.stored(run["id"])) == ["0.ended._", "0.snapshot._"]
