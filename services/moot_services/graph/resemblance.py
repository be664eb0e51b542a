"""How well each path from an entity suits a question that cannot be read, by a few weighted signs."""

import re
import statistics
from collections.abc import Mapping, Sequence
from itertools import islice, pairwise
from operator import mul
from typing import NamedTuple

from moot_runtime.text.words import FUNCTION_WORDS, words
from moot_services.graph import english
from moot_services.graph.cues import Cue
from moot_services.graph.likeness import Likeness, phrase
from moot_services.graph.ties import SYNONYM, Relation, Vocabulary
from moot_services.graph.walk import Place

_MOST_WORDS, _NAMES_READ, _OTHER_RELATIONS = 12, 3, 100
_WORDS_A_STEP = 1.6
# On the scale of cosines above a word's median.
_OWN_WORD, _SYNONYM, _IN_THE_NAMES = 0.5, 0.3, 0.4
_UNSAYING = (FUNCTION_WORDS - {"where", "when"}) | english.ANYTHING | english.FILLERS | english.LIGHT_VERBS


class Signs(NamedTuple):
    route: float = 0
    """How near the question is to the path's relations."""
    named: float = 0
    """How many of its words name one of them, a synonym counting for less."""
    weakest: float = 0
    """How well a word suits the step that is least spoken of."""
    head: float = 0
    """How well the first word, which says what is asked for, suits the last step."""
    kind: float = 0
    """How near that word is to the names that the path ends at."""
    steps: float = 0
    wordy: float = 0
    """The steps times the question's length: a long question may take several."""
    uneven: float = 0
    """How far the number of telling words is from what so many steps take."""
    turns: float = 0
    """From going forward to going back, which finds things that merely have something in common."""
    pathless: float = 0
    """1 for the reading that the graph does not record what is asked."""
    unexplained: float = 0
    """The telling words that such a reading leaves."""


WEIGHTS = Signs(
    route=7.6,
    named=1.5,
    weakest=2.0,
    head=1.2,
    kind=3.6,
    steps=-2.6,
    wordy=3.3,
    uneven=-1.2,
    turns=-1.2,
    pathless=1.5,
    unexplained=0.7,
)
"""In log-odds. `python -m benchmarks.graph_paths` fits them."""


def score(signs: Signs) -> float:
    return float(sum(map(mul, signs, WEIGHTS, strict=True)))


async def signs_of(
    question: str, places: Sequence[Place], vocabulary: Vocabulary, likeness: Likeness
) -> list[Signs]:
    """Of each place, and last of none. In `question`, "it" stands for the entity."""
    question = _asking_sentence(question)
    telling = [w for w in words(question) if w not in _UNSAYING and len(w) > 2][:_MOST_WORDS] or ["what"]
    named = [_named(word, vocabulary) for word in telling]
    used = {way.relation for place in places for way in place.path}
    known = vocabulary.relations  # It may lag behind a database that others write to.
    relations = [known.get(name) or Relation.read(name) for name in {*used, *islice(known, _OTHER_RELATIONS)}]
    suited = [await _suited(*each, relations, likeness) for each in zip(telling, named, strict=True)]
    routes = [" ".join(phrase(way.relation) for way in reversed(place.path)) for place in places]
    ends = sorted({name for place in places for name in place.sample[:_NAMES_READ]})
    kinds = dict(zip(ends, await likeness.to_each(telling[0], ends), strict=True))
    found = []
    for place, route in zip(places, await likeness.to_each(question, routes), strict=True):
        steps = len(place.path)
        by_step = [_by_word(reached, telling, suited) for reached in _along(place)]
        signs = Signs(
            route=route,
            named=sum(max(each.get(way.relation, 0) for way in place.path) for each in named) / _OWN_WORD,
            weakest=min(map(max, by_step)),
            head=by_step[-1][0],
            kind=statistics.fmean(kinds[name] for name in place.sample[:_NAMES_READ]),
            steps=steps,
            wordy=steps * min(len(words(question)), 2 * _MOST_WORDS) / 10,
            uneven=abs(len(telling) - _WORDS_A_STEP * steps),
            turns=sum(a.forward and not b.forward for a, b in pairwise(place.path)),
        )
        found.append(signs)
    return [*found, Signs(pathless=1, unexplained=len(telling))]


def _asking_sentence(text: str) -> str:
    said = re.split(r"(?<=[.!?])\s+", text.strip())
    return next((each for each in said if "?" in each), said[-1])


def _named(word: str, vocabulary: Vocabulary) -> dict[str, float]:
    ties = reversed(vocabulary.ties(Cue(word, "noun", 0)))
    return {tie.way.relation: _OWN_WORD if tie.cost < SYNONYM else _SYNONYM for tie in ties}


async def _suited(
    word: str, named: Mapping[str, float], relations: Sequence[Relation], likeness: Likeness
) -> dict[str, float]:
    """By relation. Some words are near to everything, so each is taken against its own median."""
    forms = {relation.name: (phrase(relation.name), *relation.words) for relation in relations}
    texts = sorted({text for each in forms.values() for text in each})
    cosines = dict(zip(texts, await likeness.to_each(word, texts), strict=True))
    nearest = {name: max(cosines[text] for text in each) for name, each in forms.items()}
    usual = statistics.median(nearest.values())
    return {name: max(cosine - usual, named.get(name, 0)) for name, cosine in nearest.items()}


def _along(place: Place) -> list[Place]:
    return [*_along(place.before), place] if place.before else []


def _by_word(reached: Place, telling: Sequence[str], suited: Sequence[Mapping[str, float]]) -> list[float]:
    relation = reached.path[-1].relation
    return [
        max(each.get(relation, 0), _IN_THE_NAMES * reached.is_called(word))
        for word, each in zip(telling, suited, strict=True)
    ]
