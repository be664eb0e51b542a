"""How near in meaning a word is to a relation's name or to its values, by embedding."""

from collections.abc import Collection, Sequence

from moot_runtime.embeddings import Embedder
from moot_runtime.errors import SetupError
from moot_runtime.graph.facts import Way, spelt_out


def phrase(relation: str) -> str:
    return " ".join(spelt_out(relation)).removeprefix("has ") or relation


class Likeness:
    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder

    async def to_each(self, word: str, texts: Sequence[str]) -> list[float]:
        """Without the embedding model nothing is alike, and plain wordings are still read."""
        try:
            vectors = await self._embedder.embed([word, *texts])
        except SetupError:
            return [0] * len(texts)
        return [float(each) for each in vectors[1:] @ vectors[0]]

    async def are_well_known(self, words: Sequence[str]) -> bool:
        """Without the embedding model, any word may be."""
        try:
            return await self._embedder.knows(words)
        except SetupError:
            return True

    async def of(self, word: str, text: str) -> float:
        return (await self.to_each(word, [text]))[0]

    async def nearest(self, word: str, ways: Collection[Way]) -> list[Way]:
        listed = sorted(ways)
        scores = await self.to_each(word, [phrase(way.relation) for way in listed])
        return [way for _, way in sorted(zip(scores, listed, strict=True), reverse=True)]
