"""What the graph itself says for a word that a reading took on trust."""

from collections.abc import Sequence
from itertools import islice

from moot_runtime.graph.facts import key, spelt_out
from moot_services.graph.english import PLACES, SORTS, root, singular
from moot_services.graph.likeness import Likeness, phrase
from moot_services.graph.readings import Guess, Reading
from moot_services.graph.walk import Place, Walk
from moot_services.graph.wording import Wording

MOST_OPTIONS = 5
# Cosines of all-MiniLM-L6-v2. Between single words, anything much under _MEANS is little more than noise.
_MEANS, _LEAD, _UNRELATED, _DESCRIBES = 0.55, 0.08, 0.25, 0.35
_MOST_RELATIONS = 12


class Witness:
    def __init__(self, walk: Walk, likeness: Likeness) -> None:
        self._walk, self._likeness = walk, likeness

    async def sift(self, found: Sequence[Reading]) -> tuple[list[Reading], bool]:
        """The readings that are worth considering, and whether code has settled on one."""
        if not any(reading.guess for reading in found):
            readings = _distinct(found)
            # A synonym on top of an unknown noun is one assumption too many: "What port does X use?"
            strained = [r for r in readings if not r.literal and r.place.path[-1].forward]
            return readings, len(readings) == 1 and not (strained and await self.unvouched(strained[0]))
        if described := _distinct([each for each in found if await self._leads_to_its_noun(each)]):
            return described, len(described) == 1
        scored = [(await self._meaning(each.guess, each.wording), each) for each in found if each.guess]
        scored.sort(key=lambda pair: -pair[0])
        readings = _distinct([each for score, each in scored if score >= _UNRELATED or _is_slight(each)])
        if not readings:
            return [], False
        rival = max((s for s, each in scored if each.place.names != readings[0].place.names), default=0)
        if scored[0][0] >= max(_MEANS, rival + _LEAD) and not _is_slight(readings[0]):
            return readings[:1], True
        return readings, False

    async def unvouched(self, reading: Reading) -> list[str]:
        """The nouns that may narrow the question in a way that the graph knows nothing of."""
        narrow = [(noun, place) for noun, place in reading.trusted if singular(noun) not in SORTS - PLACES]
        return [noun for noun, place in narrow if not await self._describes(noun, place)]

    async def _leads_to_its_noun(self, reading: Reading) -> bool:
        """So with "X is in which libraries", if the step reaches things that are like libraries."""
        guess = reading.guess
        if not guess:
            return False
        nouns = [noun for noun, place in reading.trusted if place is guess.reached and guess.slight]
        return any([await self._describes(noun, guess.reached) for noun in (*nouns, guess.word)])

    async def _describes(self, noun: str, place: Place) -> bool:
        """By their names, the names of the sources, or the relations that such things have."""
        if place.holds_figures:
            return False
        sources = {link.fact.source for link in islice(place.links.values(), _MOST_RELATIONS)}
        own = sorted(way.relation for way in await self._walk.ways(place) if way.forward)
        names = (*place.sample, *(sources if own else ()))
        if root(noun) in {root(word) for name in names for word in spelt_out(name)}:
            return True
        # A few entities may show only a few of their kind's relations.
        every = await self._walk.graph.relations(self._walk.owner) if len(own) > 1 else []
        profiles = [", ".join(map(phrase, each)) for each in (own, every) if 2 < len(each) <= _MOST_RELATIONS]
        forms = {singular(noun), noun.removesuffix("s")} if profiles else ()
        return any([max(await self._likeness.to_each(form, profiles)) >= _DESCRIBES for form in forms])

    async def _meaning(self, guess: Guess, wording: Wording) -> float:
        """Values that are ordinary words say what a relation is about, as "cheap" does for `band`."""
        if wording.words[:2] == ("how", guess.word):
            named = await self._walk.graph.named(self._walk.owner, [key(guess.word)])
            value = Place({each.id: each for each in named if each.name.islower()})
            if value.entities and guess.way.back in await self._walk.ways(value):
                return 1 if len(guess.reached.entities) == 1 else _UNRELATED
        values = [name for name in guess.reached.sample if name.islower()]
        texts = [phrase(guess.way.relation), *(values if len(guess.reached.entities) == 1 else ())]
        return max(await self._likeness.to_each(guess.word, texts))


def _is_slight(reading: Reading) -> bool:
    return bool(reading.guess and reading.guess.slight)


def _distinct(readings: Sequence[Reading]) -> list[Reading]:
    first: dict[tuple[str, ...], Reading] = {}
    for reading in readings:
        first.setdefault(tuple(reading.place.names), reading)
    return list(first.values())[:MOST_OPTIONS]
