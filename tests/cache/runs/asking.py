"""A deployment with its cache, as a user sees it."""

from moot_contracts import subjects
from moot_contracts.messages import Ended
from moot_runtime.log import topology
from tests.support.deployment import eventually

QUESTION, REWORDED = "Capital of Australia?", "What's Australia's capital city?"
NO_CACHE, NO_STORE = {"Cache-Control": "no-cache"}, {"Cache-Control": "no-store"}


async def start(moot, *more):
    """Returns a function that stops the cache alone."""
    await moot.start(plus=more)
    return await start_cache(moot)


async def start_cache(moot):
    """The gateway passes a cache by until it has heard of it."""
    stop = await moot.start("cache")
    await eventually(lambda: moot.host.roster.has("cache"))
    return stop


async def hits(moot, question=None, **fields):
    state = await moot.ask(question, **fields)
    assert state["status"] == "completed", state
    return state["cache_hit"]


async def rate(moot, state, good, headers=None):
    return await moot.http.post(f"/v1/runs/{state['id']}/feedback", json={"good": good}, headers=headers)


async def filed(moot):
    """Waits until the cache has dealt with every run that has ended."""

    async def idle():
        info = await moot.host.connection.jetstream().consumer_info(topology.RUNS, "cache_ended")
        # Not `num_pending`, which counts a message only some time after it is stored.
        unsent = moot.host.log.records.scan(subjects.pattern(Ended.stage), info.delivered.stream_seq + 1)
        return not (info.num_ack_pending or [record async for record in unsent])

    await eventually(idle)


async def entries(moot):
    await filed(moot)
    return (await moot.host.connection.jetstream().stream_info(topology.CACHE)).state.messages


def turns(*texts, system=None):
    spoken = [{"role": ("user", "assistant")[n % 2], "content": text} for n, text in enumerate(texts)]
    return [{"role": "system", "content": system}] * bool(system) + spoken
