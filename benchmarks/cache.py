"""What a hit and a miss cost through HTTP, beside one embedding plus one Chroma query.

python -m benchmarks.cache [--entries 1000 100000] [--served]
python -m benchmarks.cache --answers [--config moot.toml]
"""

import argparse
import asyncio
import contextlib
import itertools
import os
import statistics
import tempfile
import time
import tomllib
from collections import defaultdict
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path

import numpy as np

from moot_contracts.values import Run
from moot_runtime.chroma import Chroma
from moot_runtime.embeddings import Embedder
from moot_runtime.host import Host
from moot_services.cache.scope import key_of
from moot_services.cache.vectors import Vectors, in_scope
from tests.support.chroma import ChromaServer
from tests.support.deployment import Deployment
from tests.support.model_server import ModelServer

PAIRS = [
    ("Why is the sky blue?", "What makes the sky blue?"),
    ("How do I get rid of ants in my kitchen?", "How can I remove ants from the kitchen?"),
    ("Capital of Australia?", "What's Australia's capital city?"),
    ("What's the difference between a frog and a toad?", "How does a toad differ from a frog?"),
    ("How do I fix a flat bike tire?", "What's the best way to repair a flat bicycle tyre?"),
]
TOPICS = ["tides", "rainbows", "volcanoes", "bridges", "magnets", "glaciers", "kites", "radios", "taxes"]
ROUNDS, BATCH = 100, 5000


async def seconds(work: Callable[[], Awaitable[object]]) -> float:
    start = time.perf_counter()
    await work()
    return time.perf_counter() - start


async def ask(moot: Deployment, question: str, *, hit: bool, **fields) -> None:
    state = await moot.ask(question, **fields)
    assert (state["status"], state["cache_hit"]) == ("completed", hit), (question, state["notes"])


async def fill(moot: Deployment, chroma: Chroma, embedder: Embedder, count: int) -> None:
    """Entries in the asker's own scope. Their vectors are blends of real questions' vectors, with noise."""
    settings, random = moot.settings(), np.random.default_rng(0)
    server = await moot.spawn("serve", "--port", "0")
    events = await moot.events((await moot.ask("Hello"))["id"])
    scope = next(event for event in events if event["event"] == "missed")["data"]["filing"]["scope"]
    server.terminate()
    await server.wait()
    real = await embedder.embed([f"How do {a} affect {b}?" for a, b in itertools.permutations(TOPICS, 2)])
    run = Run(id="filler", owner="local", mode="auto", accepted_at=0, deadline=0)
    async with Host.connect(settings, await moot.bus(), owns_topology=False) as host:
        for start in range(0, count, BATCH):
            numbers = range(start, min(start + BATCH, count))
            keys = [key_of(scope, str(number)) for number in numbers]
            await asyncio.gather(*(host.log.cache.take(key, run, None) for key in keys))
            blends = real[random.integers(len(real), size=(len(keys), 3))].sum(axis=1)
            rows = {
                "ids": [f"filler-{number}" for number in numbers],
                "embeddings": in_scope(blends + random.normal(0, 0.08, blends.shape), scope).astype(
                    np.float32
                ),
                "metadatas": [{"scope": scope, "key": key, "run": key} for key in keys],
            }
            await chroma.use(Vectors(settings, embedder).collection, lambda it, rows=rows: it.add(**rows))


async def floor(chroma: Chroma, collection: str, embedder: Embedder) -> float:
    """One embedding and one query for the nearest entry, called directly."""
    vector = await embedder.embed(["Warm up"])

    def measure(it) -> float:
        times = []
        for question, _ in itertools.islice(itertools.cycle(PAIRS), ROUNDS):
            start = time.perf_counter()
            it.query(query_embeddings=embedder._embed([question]), n_results=1)
            times.append(time.perf_counter() - start)
        return statistics.median(times)

    await chroma.use(collection, lambda it: it.query(query_embeddings=vector, n_results=1))
    return await chroma.use(collection, measure)


async def by_size(moot: Deployment, model: ModelServer, count: int) -> None:
    await moot.bus()
    embedder, chroma = Embedder(), Chroma(moot.settings(), "cache", seconds=600)
    await fill(moot, chroma, embedder, count)
    bare = await floor(chroma, Vectors(moot.settings(), embedder).collection, embedder)
    await chroma.aclose()
    await moot.spawn("serve", "--port", "0")
    for question, _ in PAIRS:
        await ask(moot, question, hit=False)
    await asyncio.sleep(1)
    times, overlooked = defaultdict(list), []
    for number, (question, reworded) in zip(range(ROUNDS), itertools.cycle(PAIRS)):
        times["repeated question"].append(await seconds(partial(ask, moot, question, hit=True)))
        # Chroma's index is approximate, and may overlook a neighbour.
        start, state = time.perf_counter(), await moot.ask(reworded, {"Cache-Control": "no-store"})
        (times["paraphrase"] if state["cache_hit"] else overlooked).append(time.perf_counter() - start)
        # Each is close to earlier ones, so a miss has candidates to refuse.
        new = f"Explain how {TOPICS[number % len(TOPICS)]} work, in {number + 10} plain lines."
        for name, control in (("off", "no-cache, no-store"), ("miss", "")):
            start = time.monotonic()
            await ask(moot, new, hit=False, headers={"Cache-Control": control})
            times[name].append(next(call.started for call in model.calls if call.started > start) - start)
            await asyncio.sleep(0.1)
    median = {name: statistics.median(each) for name, each in times.items()}
    print(f"{len(overlooked)} of {ROUNDS} paraphrases were overlooked")
    print(f"{count:,} entries: one embedding and one query take {bare * 1000:.1f} ms")
    for name in ("repeated question", "paraphrase"):
        print(f"  {name:18} {median[name] * 1000:6.1f} ms  {median[name] / bare:5.2f}x")
    print(
        f"  a miss adds        {(median['miss'] - median['off']) * 1000:6.1f} ms before the model is called",
        flush=True,
    )


async def against_the_model(moot: Deployment, config: dict) -> None:
    moot.config = config
    await moot.spawn("serve", "--port", "0", OPENAI_API_KEY=os.environ.get("OPENAI_API_KEY", ""))
    moot.http.timeout = 600
    for question, reworded in PAIRS:
        answering = await seconds(partial(ask, moot, question, hit=False))
        hitting = await seconds(partial(ask, moot, reworded, hit=True))
        print(
            f"{hitting / answering:.4f}x  model {answering:5.1f} s, hit {hitting * 1000:5.1f} ms  {reworded}"
        )


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--entries", type=int, nargs="+", default=[1000, 100_000])
    parser.add_argument("--served", action="store_true", help="use a Chroma server, not a folder")
    parser.add_argument("--answers", action="store_true", help="time paraphrase hits against a real model")
    parser.add_argument("--config", type=Path, help="a moot.toml that names it; otherwise the default model")
    args = parser.parse_args()
    config = tomllib.loads(args.config.read_text()) if args.config else {}
    for count in [0] if args.answers else args.entries:
        with contextlib.ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            model = stack.enter_context(ModelServer())
            moot = Deployment(folder, model)
            moot.config["cache"] = {"max_entries": count + 1000}
            if args.served:
                moot.env["MOOT_CHROMA_URL"] = stack.enter_context(ChromaServer(folder / "chroma")).url
            try:
                await (against_the_model(moot, config) if args.answers else by_size(moot, model, count))
            finally:
                await moot.aclose()


if __name__ == "__main__":
    asyncio.run(main())
