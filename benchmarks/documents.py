"""How ingest and search grow with the library: `python -m benchmarks.documents [SIZE…] [--served]`.

Each size gets a gateway and an ingest service in processes of their own. `moot ingest` reads a folder of
generated files, and `Library.search` is timed as the research service calls it, the sizes taking turns.
"""

import argparse
import asyncio
import contextlib
import random
import statistics
import tempfile
from itertools import accumulate
from pathlib import Path

from tokenizers import Tokenizer

from benchmarks.speed.ratios import timed
from moot_runtime import embeddings
from tests.support.chroma import ChromaServer
from tests.support.deployment import Deployment
from tests.support.library import library
from tests.support.model_server import ModelServer

WORDS_A_DOCUMENT = 50
QUERIES = 100


class Language:
    """The embedder's whole words, commonest first, drawn with Zipf's law."""

    def __init__(self) -> None:
        known = Tokenizer.from_file(embeddings.prepare()[0]).get_vocab()
        self.words = [w for w in sorted(known, key=known.get) if w.isascii() and w.isalpha() and len(w) > 1]
        self.weights = list(accumulate(1 / rank for rank in range(1, len(self.words) + 1)))
        self.random = random.Random(1)

    def say(self, count: int) -> str:
        return " ".join(self.random.choices(self.words, cum_weights=self.weights, k=count))


async def ingest(moot: Deployment, texts: list[str]) -> dict[str, float]:
    await moot.bus()
    await asyncio.gather(moot.spawn("service", "gateway", "--port", "0"), moot.spawn("service", "ingest"))
    await moot.start_own()
    folder = moot.folder / "documents"
    folder.mkdir()
    (folder / "first.txt").write_text("This one pays for loading Chroma and the embedder.")
    await moot.command("ingest", str(folder), MOOT_URL=moot.url)
    for number, text in enumerate(texts):
        (folder / f"{number}.md").write_text(text)

    async def until(outcome: str) -> None:
        status, out, err = await moot.command("ingest", str(folder), MOOT_URL=moot.url)
        assert status == 0 and outcome in out, out + err

    return {
        "ingest": await timed(until(f"{len(texts):,} added")),
        "ingest again, unchanged": await timed(until(f"{len(texts) + 1:,} unchanged")),
    }


async def search(sides: dict[int, Deployment], texts: list[str], language: Language) -> dict[int, dict]:
    libraries = {size: library(moot) for size, moot in sides.items()}
    seconds: dict[int, dict] = {size: {} for size in sides}
    for size, each in libraries.items():
        seconds[size]["first search of a replica"] = await timed(each.search("local", ["first"], 8))
    quoted = language.random.choices(range(min(sides)), k=QUERIES)
    kinds = {
        "search, 8 words of a document": [[" ".join(texts[n].split()[20:28])] for n in quoted],
        "search, 5 words at random": [[language.say(5)] for _ in quoted],
        "search, 3 such queries at once": [[language.say(5) for _ in range(3)] for _ in quoted],
    }

    async def find(size: int, queries: list[str], into: list) -> None:
        into.append(await libraries[size].search("local", queries, 8))

    for label, requests in kinds.items():
        times, runs = ({size: [] for size in sides} for _ in range(2))
        for turn, queries in enumerate(requests):
            for size in list(sides)[:: 1 if turn % 2 else -1]:
                times[size].append(await timed(find(size, queries, runs[size])))
        for size, results in runs.items():
            seconds[size][label] = statistics.median(times[size])
            if "document" in label:
                firsts = [found[0][0].file for found in results]
                right = sum(file == f"documents/{n}.md" for file, n in zip(firsts, quoted, strict=True))
                print(f"{size:,} documents: the one quoted came first in {right} of {QUERIES} searches")
    return seconds


async def main(sizes: list[int], served: bool) -> None:
    language = Language()
    texts = [f"# {language.say(4)}\n\n{language.say(WORDS_A_DOCUMENT)}." for _ in range(max(sizes))]
    async with contextlib.AsyncExitStack() as stack:
        root = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        model = stack.enter_context(ModelServer())
        sides, seconds = {}, {}
        for size in sizes:
            (root / str(size)).mkdir()
            moot = sides[size] = Deployment(root / str(size), model)
            del moot.config["delivery"]
            if served:
                moot.env["MOOT_CHROMA_URL"] = stack.enter_context(ChromaServer(moot.folder / "chroma")).url
            stack.push_async_callback(moot.aclose)
            seconds[size] = await ingest(moot, texts[:size])
        for size, more in (await search(sides, texts, language)).items():
            seconds[size] |= more
    print(f"{'':<32}{''.join(f'{size:>12,}' for size in sizes)}{sizes[-1] / sizes[0]:>9.2f}x")
    for label in seconds[sizes[0]]:
        row = [seconds[size][label] for size in sizes]
        print(f"{label:<32}{''.join(f'{each:>10.4f} s' for each in row)}{row[-1] / row[0]:>9.2f}x")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[1000, 10_000], metavar="SIZE")
    parser.add_argument("--served", action="store_true", help="use a Chroma server, not Chroma on disk")
    arguments = parser.parse_args()
    asyncio.run(main(sorted(set(arguments.sizes)), arguments.served))
