"""Summarises a source in its own sentences: those that bear most on the question. Nothing is made up."""

import asyncio
import re
from typing import Any

from moot_contracts.values import Source
from moot_runtime.embeddings import Embedder
from moot_runtime.reading.passages import passages, sentences
from moot_runtime.text.markup import plain
from moot_runtime.text.words import CALENDAR, names, share, terms
from moot_services.research.record import Summary

_PASSAGES_EMBEDDED = 10
_LEADS = 12
_BOLD = re.compile(r"\*\*(\w[^*\n]{0,200})\*\*")
_HEADING = re.compile(r"^#{1,6} (.*)$", re.MULTILINE)


class Summariser:
    def __init__(self, embedder: Embedder, question: str, vector: Any, length: int) -> None:
        """`length` is that of a summary, in characters."""
        self._embedder = embedder
        self._terms = terms(question)
        self._vector = vector
        self._length = length

    async def best_passages(self, text: str) -> str:
        """Enough of a long page to summarise. Words narrow the choice, since embedding it all is slow."""
        pieces = await asyncio.to_thread(self._likeliest, text)
        scores = await self._scores(pieces)
        best = sorted(range(len(pieces)), key=lambda index: -scores[index])[: 1 + self._length // 400]
        return "\n\n".join(pieces[index] for index in sorted(best))

    async def summary(self, source: Source, round: int) -> Summary:
        title, text = source.title, source.text
        prose = _HEADING.sub(lambda heading: "" if heading[1] == title else f"{heading[1]}:\n", plain(text))
        prose = _BOLD.sub(r"\1", prose)
        said = list(dict.fromkeys(" ".join(sentence.split()) for sentence in sentences(prose)))
        scores = await self._scores(said, but=terms(title))
        ranked = sorted(range(len(said)), key=lambda index: -scores[index])
        kept, room = list[int](), self._length
        # The opening sentence says what the others speak of.
        for index in dict.fromkeys([*ranked[:1], *range(len(said))[:1], *ranked]):
            if not kept or len(said[index]) <= room:
                kept.append(index)
                room -= len(said[index])
        known = self._terms | terms(title) | CALENDAR
        leads = (
            name
            for index in ranked
            for name in names(said[index], opening=False)
            if not all(map(str.isdigit, terms(name) - known))
        )
        summary = " ".join(said[index] for index in sorted(kept))
        return Summary(round=round, source=source, summary=summary, leads=list(dict.fromkeys(leads))[:_LEADS])

    def _likeliest(self, text: str) -> list[str]:
        pieces = passages(text)
        ranked = sorted(range(len(pieces)), key=lambda index: -len(self._terms & terms(pieces[index])))
        return [pieces[index] for index in sorted({*ranked[:_PASSAGES_EMBEDDED], *range(len(pieces))[:1]})]

    async def _scores(self, texts: list[str], but: set[str] | None = None) -> list[float]:
        if len(texts) < 2:
            return [0.0] * len(texts)
        similarities = await self._embedder.embed(texts) @ self._vector
        wanted = self._terms - (but or set())
        return [
            float(near) + share(wanted, terms(text)) for near, text in zip(similarities, texts, strict=True)
        ]
