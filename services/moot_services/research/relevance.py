"""Judges how far a source bears on a question, from its embedding, its words and its title."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from moot_contracts.values import Source
from moot_runtime.embeddings import Embedder
from moot_runtime.reading.passages import sentences
from moot_runtime.text.claims import whole
from moot_runtime.text.words import CALENDAR, mentions, names, share, terms, words
from moot_services.research.lookups import looks_up
from moot_services.research.needs import inquires, is_personal

# Cosines of all-MiniLM-L6-v2.
_UNRELATED, _PERHAPS, _RELATED, _ALIKE = 0.15, 0.3, 0.4, 0.6
# Of the nearest sentence. The bar is lower for the asker's own affairs, which no model knows.
_REWORDED, _REWORDED_AND_PERSONAL, _RUNNER_UP = 0.47, 0.33, 0.08
_READ_CLOSELY, _SENTENCES_READ = 3, 12
_MANY_TERMS = 6
_LEADING = 2
"""How many of the best sources may lead on to others."""
_QUALIFIER = re.compile(r"\s*\([^()]*\)$|, .*| [-–—|·] .*")
"""What follows the subject of a title, as in "Mercury (planet)" or "Mercury | Some Site"."""


@dataclass(frozen=True)
class Verdict:
    score: float
    relevant: bool
    answers: bool = False
    """It seems to hold the answer, rather than a step towards it."""
    reworded: bool = False
    """It shares few words with the question, but has a sentence near in meaning, or is the row asked for."""
    possible: bool = False
    """It is near enough to be worth a second opinion."""


class Judge:
    def __init__(self, embedder: Embedder, question: str, vector: Any, *, thorough: bool) -> None:
        """`thorough` follows slighter links, at the price of more to read."""
        self._thorough = thorough
        self._embedder = embedder
        self._question = question
        self._vector = vector
        self._terms = terms(question)
        named = names(question, opening=False)
        self._names = [terms(name) for name in named]
        self._full = [name for name in named if len(terms(name)) > 1]
        self._similarities: dict[str, float] = {}
        self._closeness: dict[str, float] = {}

    async def judge(self, sources: Sequence[Source]) -> list[Verdict]:
        """Together, since a source that the best ones name may be the second step of an answer."""
        if new := [text for text in dict.fromkeys(map(whole, sources)) if text not in self._similarities]:
            vectors = await self._embedder.embed(new)
            self._similarities.update(zip(new, map(float, vectors @ self._vector), strict=True))
        named = {subject for subject in map(_subject, sources) if _names(self._question, subject)}
        # "The 1925 Honours" is not also a mention of "Honours".
        named -= {a for a in named for b in named if len(words(a)) < len(words(b)) and mentions(b, a)}
        alone = [self._alone(source, named) for source in sources]
        for index in await self._reworded(sources, named):
            alone[index] = replace(alone[index], score=alone[index].score + 0.2, relevant=True, reworded=True)
        for index, source in enumerate(sources if inquires(self._question) else ()):
            if await looks_up(self._question, source, self._embedder):
                score = alone[index].score + 0.4
                alone[index] = replace(alone[index], score=score, relevant=True, answers=True, reworded=True)
        best = sorted(
            (i for i, verdict in enumerate(alone) if verdict.relevant), key=lambda i: -alone[i].score
        )
        leading = [sources[index] for index in best[:_LEADING]]
        return [
            v if s in leading else self._led_to(s, v, leading) for s, v in zip(sources, alone, strict=True)
        ]

    def _alone(self, source: Source, named: set[str]) -> Verdict:
        similarity, has = self._similarities[whole(source)], terms(whole(source))
        coverage = share(self._terms, has)
        is_named = _subject(source) in named and similarity >= _UNRELATED
        alike = similarity >= _ALIKE and coverage >= 0.3 and not named
        answers = self._on_subject(has) and (alike or (similarity >= _RELATED and coverage >= 0.65))
        least = _UNRELATED if self._thorough else _RELATED
        speaks_of = not named and similarity >= least and any(mentions(source.text, n) for n in self._full)
        # A long question describes several things, and no one source has all of its names.
        describes = similarity >= _RELATED and coverage >= 0.5 and len(self._terms & has) >= _MANY_TERMS
        relevant = answers or is_named or speaks_of or (describes and not named)
        possible = self._thorough and (relevant or (similarity >= _PERHAPS and inquires(self._question)))
        return Verdict(similarity + 0.5 * coverage + 0.4 * is_named, relevant, answers, possible=possible)

    def leads_to(self, source: Source, other: Source) -> bool:
        if _names(source.text, _subject(other)):
            return True
        return self._thorough and (_speaks_of_title(source, other) or _speaks_of_title(other, source))

    def _on_subject(self, has: set[str]) -> bool:
        """A page about one company, or one year, says nothing of another, however alike the two are."""
        named = not self._names or any(share(name, has) > 0.6 for name in self._names)
        return named and all(term in has for term in self._terms if term.isdigit())

    async def _reworded(self, sources: Sequence[Source], named: set[str]) -> list[int]:
        """People seldom ask in the words of the text that answers them."""
        personal = is_personal(self._question)
        likeliest = sorted(range(len(sources)), key=lambda i: -self._similarities[whole(sources[i])])
        likeliest = likeliest[:_READ_CLOSELY]
        on_subject = personal or any(self._on_subject(terms(whole(sources[i]))) for i in likeliest)
        if not (on_subject and inquires(self._question)):
            return []
        eligible = [i for i in likeliest if not named or _subject(sources[i]) in named]
        closeness = {i: await self._closest(sources[i]) for i in eligible}
        best = max(closeness.values(), default=0)
        bar = max(_REWORDED_AND_PERSONAL if personal else _REWORDED, best - _RUNNER_UP)
        return [index for index, value in closeness.items() if value >= bar]

    async def _closest(self, source: Source) -> float:
        text = whole(source)
        if text not in self._closeness:
            said = [f"{source.title}: {each}" for each in sentences(source.text)[:_SENTENCES_READ]]
            nearest = float((await self._embedder.embed(said or [text]) @ self._vector).max())
            self._closeness[text] = max(nearest, self._similarities[text])
        return self._closeness[text]

    def _led_to(self, source: Source, alone: Verdict, leading: Sequence[Source]) -> Verdict:
        subject = _subject(source)
        wanted = self._terms.difference(*(terms(whole(each)) for each in leading))
        score = alone.score + 0.3 * share(wanted, terms(whole(source)))
        if _names(self._question, subject) or not any(self.leads_to(each, source) for each in leading):
            return replace(alone, score=score)
        near = self._similarities[whole(source)] >= (0 if self._thorough else _UNRELATED)
        return replace(alone, score=score + 0.3, relevant=alone.relevant or near)


def _speaks_of_title(source: Source, other: Source) -> bool:
    """As a report that mentions "stand B5" does of "Stand B5 operating sheet"."""
    named = [name for name in names(source.text, opening=False) if CALENDAR.isdisjoint(terms(name))]
    return any(mentions(other.title, name) and not mentions(source.title, name) for name in named)


def _subject(source: Source) -> str:
    return _QUALIFIER.sub("", source.title)


def _names(text: str, subject: str) -> bool:
    """One word is a name only if it is capitalised like one, where the writer uses capitals at all."""
    forms = {subject, subject.rpartition(": ")[2]}  # "Supplier profile: Acme" is about Acme
    return any(mentions(text, f) and (len(terms(f)) > 1 or f in text or text.islower()) for f in forms)
