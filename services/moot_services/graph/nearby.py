"""For a question that names an entity and cannot be read: the facts that may bear on it, for the merger.

Without them it would go to a model that has never heard of the entity, and that would make something up.
"""

import re
from dataclasses import dataclass

from moot_runtime.graph.facts import Fact
from moot_runtime.text.words import words
from moot_services.graph import english
from moot_services.graph.likeness import Likeness, phrase
from moot_services.graph.linking import mentions
from moot_services.graph.walk import MOST_STEPS, Place, Walk

# Cosines of all-MiniLM-L6-v2 between the question and a path's relations. A name that the world uses may be
# meant otherwise, so it takes more.
_NEAR, _NEAR_IF_WELL_KNOWN = 0.25, 0.45
_A_STEP = 0.05
_MOST_PLACES, _LARGEST_PLACE = 80, 12


@dataclass(frozen=True)
class Nearby:
    name: str
    places: list[Place]
    """The ends of paths, the likeliest first."""

    def facts(self, paths: int) -> list[Fact]:
        """Whole paths only, since half of one would pass for the whole answer."""
        ends = [(place, id_) for place in self.places[:paths] for id_ in sorted(place.entities)]
        return list(dict.fromkeys(fact for place, id_ in ends for fact in place.facts_behind(id_)))


async def find(walk: Walk, question: str, likeness: Likeness) -> Nearby | None:
    mention = next((each for each in await mentions(walk.graph, walk.owner, question) if each.marked), None)
    if mention is None:
        return None
    rest = f"{question[: mention.start]}it{question[mention.end :]}"
    # Some of the facts cannot show what is not so, or what comes first.
    if not english.CONDITIONS.isdisjoint(words(rest)) or not _asks(rest):
        return None
    places = await _around(Place({entity.id: entity for entity in mention.entities}), walk)
    routes = [" ".join(phrase(way.relation) for way in reversed(place.path)) for place in places]
    cosines = await likeness.to_each(rest, routes) if routes else []
    least = _NEAR_IF_WELL_KNOWN if await likeness.are_well_known(words(mention.name)) else _NEAR
    if max(cosines, default=0) < least:
        return None
    ranked = sorted(zip(cosines, places, strict=True), key=lambda pair: _A_STEP * len(pair[1].path) - pair[0])
    return Nearby(mention.name, [place for _, place in ranked])


def _asks(text: str) -> bool:
    return "?" in text or bool(re.match(r"(?:wh\w+|list|name|show|tell)\b", text, re.IGNORECASE))


async def _around(start: Place, walk: Walk) -> list[Place]:
    places, tried = [start], 0
    for place in places:
        for way in sorted(await walk.ways(place)) if len(place.path) < MOST_STEPS else ():
            if place.path[-1:] != (way.back,) and (tried := tried + 1) <= _MOST_PLACES:
                few = await walk.graph.follow(walk.owner, list(place.entities), way, 4 * _LARGEST_PLACE)
                if len(few) < 4 * _LARGEST_PLACE and len({link.end.id for link in few}) <= _LARGEST_PLACE:
                    places.append(await walk.step(place, way))
    return places[1:]
