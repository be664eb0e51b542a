"""How the graph's stores grow: `python -m benchmarks.graph_store FACTS QUESTIONS [--bolt] [--times N]`.

The facts are loaded once as they are, and once with renamed copies that make N times as many. A copy keeps
the names that 50 or more facts point to, so hubs grow too. Each store is read back in full, and then each
question's time inside the store is taken, the sizes taking turns. `--bolt` uses the tests' Bolt server, or
the Neo4j at MOOT_TEST_NEO4J_URL, in which case both sizes share a database and it should be a scratch one.
"""

import argparse
import asyncio
import contextlib
import json
import statistics
import tempfile
import time
from collections import Counter
from pathlib import Path

from moot_runtime.embeddings import Embedder
from moot_runtime.graph.bolt import Bolt
from moot_runtime.graph.facts import Fact
from moot_runtime.graph.files import read_facts
from moot_runtime.graph.neo4j import Neo4jStore
from moot_runtime.graph.sqlite import SqliteStore
from moot_services.graph.likeness import Likeness
from moot_services.graph.reader import Reader
from moot_services.graph.wording import Unfit
from tests.support.bolt import bolt_server

HUB = 50
ROUNDS = 3
NO_MATCH = "Wherefore doth zzyzx quux frobnicate?"


class Timed:
    """A graph that adds up the time spent in it."""

    def __init__(self, store) -> None:
        self.store, self.seconds = store, 0.0

    def __getattr__(self, name: str):
        async def call(*arguments):
            start = time.perf_counter()
            result = await getattr(self.store, name)(*arguments)
            self.seconds += time.perf_counter() - start
            return result

        return call


def enlarged(facts: list[Fact], times: int) -> list[Fact]:
    pointed_to = Counter(fact.object for fact in facts)
    copies = [
        Fact(f"{f.subject} x{n}", f.relation, f.object if pointed_to[f.object] >= HUB else f"{f.object} x{n}")
        for n in range(1, times)
        for f in facts
    ]
    return facts + copies


async def load(store, owner: str, facts: list[Fact]) -> dict[str, float]:
    start = time.perf_counter()
    await store.replace(owner, "facts", facts)
    loaded = time.perf_counter()
    back = Counter([fact[:3] async for fact in store.export(owner)])
    seconds = {"load": loaded - start, "read back": time.perf_counter() - loaded}
    assert back == Counter({fact[:3] for fact in facts}), "the store lost or repeated facts"
    print(f"{back.total():,} facts read back, each once", flush=True)
    return seconds


async def ask(stores: dict[str, Timed], questions: list[str], likeness: Likeness) -> dict[str, list[float]]:
    """For each question, the least of a few tries."""
    seconds: dict[str, list[float]] = {owner: [] for owner in stores}
    for question in questions:
        tries: dict[str, list[float]] = {owner: [] for owner in stores}
        for owner, store in list(stores.items()) * ROUNDS:
            store.seconds = 0
            with contextlib.suppress(Unfit):
                await Reader([store], likeness).read(owner, question, [])
            tries[owner].append(store.seconds)
        for owner in stores:
            seconds[owner].append(min(tries[owner]))
    return seconds


async def main(facts: list[Fact], questions: list[str], times: int, bolt: bool) -> None:
    async with contextlib.AsyncExitStack() as stack:
        stores, seconds = {}, {}
        for size in sorted({1, times}):
            owner, folder = f"bench-{size}", Path(stack.enter_context(tempfile.TemporaryDirectory()))
            url = bolt and stack.enter_context(bolt_server(folder))
            store = Neo4jStore(Bolt(url, "the URL", 600)) if url else SqliteStore(folder / "graph.sqlite")
            stack.push_async_callback(store.aclose)
            stores[owner], seconds[owner] = Timed(store), await load(store, owner, enlarged(facts, size))
        for owner, taken in (await ask(stores, [NO_MATCH, *questions], Likeness(Embedder()))).items():
            seconds[owner]["question, no match"] = taken[0]
            seconds[owner]["question, median"] = statistics.median(taken[1:])
            seconds[owner]["question, mean"] = statistics.mean(taken[1:])
    for label in seconds["bench-1"]:
        row = [each[label] for each in seconds.values()]
        print(f"{label:<20}{''.join(f'{each:>10.4f} s' for each in row)}{row[-1] / row[0]:>9.2f}x")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("facts", type=Path)
    parser.add_argument("questions", type=Path)
    parser.add_argument("--times", type=int, default=10)
    parser.add_argument("--bolt", action="store_true")
    given = parser.parse_args()
    asked = [json.loads(line)["question"] for line in given.questions.read_text("utf-8").splitlines() if line]
    asyncio.run(main(read_facts(given.facts.read_bytes(), given.facts.name), asked, given.times, given.bolt))
