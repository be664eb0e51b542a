"""For a question that names an entity and cannot be read: the paths that it may mean, the likeliest first.

Without them it would go to a model that has never heard of the entity, and that would make something up.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from moot_runtime.graph.facts import Fact
from moot_runtime.text.words import names, words
from moot_services.graph import english, resemblance, ties
from moot_services.graph.likeness import Likeness
from moot_services.graph.linking import Mention, mentions
from moot_services.graph.resemblance import Signs
from moot_services.graph.walk import MOST_STEPS, Place, Walk

# A name that the world uses may be meant otherwise, so it takes more.
_NEAR, _NEAR_IF_WELL_KNOWN = 0.2, 0.45
"""Cosines of all-MiniLM-L6-v2 between the question and a path's relations."""
_A_FAIR_CHANCE = 0.2
_NO_CONDITION = re.compile(
    r"\blook(?:s|ed)? after\b|\bbehind\b|\bwould (?:I|we)\b|\b(?:would|d) like\b", re.I
)
_ASKS = re.compile(
    r"\?|^(?:wh\w+|list|name|show|tell|give me the)\b|^\w+[^\Wsu]s (?:\w+ed )?(?:of|by|in|on|from)\b", re.I
)
"""The last form is that of "ships registered in it"."""
_MOST_PLACES, _LARGEST_PLACE = 80, 12


class Option(NamedTuple):
    place: Place | None
    """None if the graph does not record what is asked."""
    signs: Signs

    @property
    def score(self) -> float:
        return resemblance.score(self.signs)


@dataclass(frozen=True)
class Nearby:
    mention: Mention
    walk: Walk
    options: list[Option]
    """The likeliest first."""
    close: bool
    """The question is surely about these facts, whether or not they answer it."""
    simple: bool
    """One path might be all that it asks: it has no second name or number, and is not about a namesake."""

    @property
    def promising(self) -> bool:
        odds = zip(self.options, chances([option.score for option in self.options]), strict=True)
        return self.close or (self.simple and any(o.place and chance >= _A_FAIR_CHANCE for o, chance in odds))

    @property
    def places(self) -> list[Place]:
        return [option.place for option in self.options if option.place]

    def facts(self, paths: int) -> list[Fact]:
        """Whole paths only, since half of one would pass for the whole answer."""
        return list(dict.fromkeys(fact for place in self.places[:paths] for fact in place.facts))


def chances(scores: Sequence[float]) -> list[float]:
    odds = [math.exp(score - max(scores)) for score in scores]
    return [each / sum(odds) for each in odds]


async def find(walk: Walk, question: str, likeness: Likeness) -> Nearby | None:
    if not (marked := [each for each in await mentions(walk.graph, walk.owner, question) if each.marked]):
        return None
    mention = marked[0]
    rest = f"{question[: mention.start]}it{question[mention.end :]}"
    # Some of the facts cannot show what is not so, or what comes first.
    if not english.CONDITIONS.isdisjoint(words(_NO_CONDITION.sub("", rest))) or not _ASKS.search(rest):
        return None
    if not (places := await _places(Place({entity.id: entity for entity in mention.entities}), walk)):
        return None
    vocabulary = ties.vocabulary(tuple(await walk.graph.relations(walk.owner)))
    signs = await resemblance.signs_of(rest, places, vocabulary, likeness)
    well_known = await likeness.are_well_known(name := words(mention.name))
    close = max(each.route for each in signs) >= (_NEAR_IF_WELL_KNOWN if well_known else _NEAR)
    narrowed = re.search(r"\d", rest) or names(rest, opening=False) or not all(map(mention.overlaps, marked))
    # If every word names a relation, the grammar has ruled: the graph has no fact in that direction.
    understood = max(each.named for each in signs) >= signs[-1].unexplained
    namesake = well_known and len(name) == 1 and not close
    options = sorted(map(Option, [*places, None], signs), key=lambda each: -each.score)
    return Nearby(mention, walk, options, close, simple=not (narrowed or understood or namesake))


async def _places(start: Place, walk: Walk) -> list[Place]:
    places, tried = [start], 0
    for place in places:
        for way in sorted(await walk.ways(place)) if len(place.path) < MOST_STEPS else ():
            if place.path[-1:] != (way.back,) and (tried := tried + 1) <= _MOST_PLACES:
                few = await walk.graph.follow(walk.owner, list(place.entities), way, 4 * _LARGEST_PLACE)
                if len(few) < 4 * _LARGEST_PLACE and len({link.end.id for link in few}) <= _LARGEST_PLACE:
                    places.append(await walk.step(place, way))
    return [place for place in places[1:] if place.entities]
