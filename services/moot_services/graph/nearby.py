"""For a question that names an entity and cannot be read: the paths that it may mean, the likeliest first.

Without them it would go to a model that has never heard of the entity, and that would make something up.
"""

import math
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from moot_runtime.graph.facts import Fact, Way
from moot_runtime.text.words import names, terms, words
from moot_services.graph import english, resemblance, ties
from moot_services.graph.likeness import Likeness
from moot_services.graph.linking import Mention, is_common_noun, mentions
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
    r"\?|(?:^|[.!]\s+)(?:(?:in|into|on|at|to|for|by|with|from|under) )?"
    r"(?:wh\w+|how|is|are|was|were|does|did|has|do we|list|name|show|tell|give me the)\b"
    r"|^(?:can|could) you (?:list|name|show|tell)\b|^anyone\b"
    r"|^\w+[^\Wsu]s (?:\w+ed )?(?:of|by|in|on|from)\b|^(?:\w+ ){1,2}of it$",
    re.I,
)
"""The last forms are those of "ships registered in it" and "top speed of it"."""
_FOR_AN_EXPERT = re.compile(
    r"\bhow (?:to|(?:do|can|would) (?:I|we|you))\b|\bshould (?:I|we)\b|\bbest\b|\d\D+\d"
    r"|\b(?:can|could|would|will) you (?!list|name|show|tell)",
    re.I,
)
"""Advice, a sum or a piece of work, in which a name may be no more than the setting."""
_RELATIONS_OF_OUR_OWN = 2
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
    conditional: bool
    """It asks what is not so, what comes first or the like, which some of the facts cannot show."""
    ours: bool
    """No expert could know the answer, however little the question resembles the relations."""

    @property
    def promising(self) -> bool:
        """Whether a model may answer from the paths."""
        odds = zip(self.options, chances([option.score for option in self.options]), strict=True)
        fair = self.simple and any(option.place and chance >= _A_FAIR_CHANCE for option, chance in odds)
        return not self.conditional and (self.close or fair)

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
    named = await mentions(walk.graph, walk.owner, question, likeness)
    if not (marked := [each for each in named if each.marked]):
        return None
    mention = marked[0]
    rest = f"{question[: mention.start]}it{question[mention.end :]}"
    start = Place({entity.id: entity for entity in mention.entities})
    if not _ASKS.search(rest) or not (places := await _places(start, walk)):
        return None
    vocabulary = ties.vocabulary(tuple(await walk.graph.relations(walk.owner)))
    asking = rest if "?" in rest else f"{rest.rstrip('. ')}?"
    signs = await resemblance.signs_of(asking, places, vocabulary, likeness)
    well_known = await likeness.are_well_known(name := words(mention.name))
    close = max(each.route for each in signs) >= (_NEAR_IF_WELL_KNOWN if well_known else _NEAR)
    narrowed = re.search(r"\d", rest) or names(rest, opening=False) or not all(map(mention.overlaps, marked))
    # If every word names a relation, the grammar has ruled: the graph has no fact in that direction.
    understood = max(each.named for each in signs) >= signs[-1].unexplained
    namesake = well_known and len(name) == 1 and not close
    options = sorted(map(Option, [*places, None], signs, strict=True), key=lambda each: -each.score)
    conditional = english.sets_a_condition(words(_NO_CONDITION.sub("", rest)), vocabulary.roots)
    own = _is_own(question, mention, await walk.ways(start), well_known=well_known)
    ours = (close or own) and not _FOR_AN_EXPERT.search(rest)
    return Nearby(mention, walk, options, close, not (narrowed or understood or namesake), conditional, ours)


def _is_own(question: str, mention: Mention, ways: Collection[Way], *, well_known: bool) -> bool:
    """A graph describes its own things, and merely points to the world's: New York, Kubernetes."""
    described = sum(way.forward for way in ways) >= _RELATIONS_OF_OUR_OWN
    distinctive = mention.proper and (len(terms(mention.name)) > 1 or not well_known)
    # Whoever uses capitals does not mean the film by "in real life".
    as_a_name = question.islower() or not question[mention.start : mention.end].islower()
    return described and distinctive and as_a_name and not is_common_noun(question, mention)


async def _places(start: Place, walk: Walk) -> list[Place]:
    places, tried = [start], 0
    for place in places:
        for way in sorted(await walk.ways(place)) if len(place.path) < MOST_STEPS else ():
            if place.path[-1:] != (way.back,) and (tried := tried + 1) <= _MOST_PLACES:
                few = await walk.graph.follow(walk.owner, list(place.entities), way, 4 * _LARGEST_PLACE)
                if len(few) < 4 * _LARGEST_PLACE and len({link.end.id for link in few}) <= _LARGEST_PLACE:
                    places.append(await walk.step(place, way))
    return [place for place in places[1:] if place.entities]
