"""Reads a question whose grammar defeats the search: by its words alone, in any order.

Every step needs a word of its own, which names the relation or the things that the step reaches. What is
asked for must be where the path ends, and every word that the graph knows must have a part.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import permutations

from moot_runtime.graph.facts import Way
from moot_runtime.text.words import FUNCTION_WORDS
from moot_services.graph import english
from moot_services.graph.cues import Cue
from moot_services.graph.readings import Reading
from moot_services.graph.ties import SYNONYM, Vocabulary
from moot_services.graph.walk import MOST_STEPS, Place, Walk

_MOST_WORDS, _MOST_PLACES = 8, 60
_UNKNOWN_WORDS_A_STEP = 2
_LIGHT = {english.root(word) for word in english.LIGHT_VERBS}


@dataclass(frozen=True)
class _Step:
    place: Place
    naming: frozenset[int]
    """The words, by their place in the question, that name its relation."""
    describing: frozenset[int]
    """Those that the names of the things reached have in them."""

    @property
    def words(self) -> frozenset[int]:
        return self.naming | self.describing


_Path = tuple[_Step, ...]


async def read(start: Reading, walk: Walk, vocabulary: Vocabulary) -> Reading | None:
    """None unless just one path fits. Its wording's `passed_over` holds the words that the graph lacks."""
    wording = start.wording
    words = [word for word in wording.words if _says_something(word, vocabulary)]
    plain = all(word.isalpha() and word not in wording.names for word in words)
    if not (plain and 0 < len(words) <= _MOST_WORDS and start.mention.marked and wording.form == "list"):
        return None
    meanings = [_relations(word, vocabulary) for word in words]
    asks_for_a_kind = wording.words[0] in ("what", "which") or words[0] == "where"
    fitting = [
        path
        for path in await _paths(start.place, words, meanings, walk)
        if _is_whole(path, words, vocabulary) and (0 in path[-1].words or not asks_for_a_kind)
    ]
    least = min((_misfit(path, words) for path in fitting), default=None)
    best = [path for path in fitting if _misfit(path, words) == least]
    if len({tuple(path[-1].place.names) for path in best}) != 1:
        return None
    unknown = [words[at] for at in _left_over(best[0], len(words))]
    wording = replace(wording, passed_over=(*wording.passed_over, *unknown))
    return replace(start, wording=wording, cues=(), place=best[0][-1].place, literal=False, loose=True)


def _says_something(word: str, vocabulary: Vocabulary) -> bool:
    if word in FUNCTION_WORDS or word.startswith("<"):
        return word in ("where", "when", "same")
    root = english.root(word)
    return root in vocabulary.roots or not (word in english.ANYTHING or root in _LIGHT)


def _relations(word: str, vocabulary: Vocabulary) -> set[str]:
    """Those that have the word in their name, or else a synonym of it."""
    ties = vocabulary.ties(Cue(word, "noun", 0))
    return {tie.way.relation for tie in [each for each in ties if each.cost < SYNONYM] or ties}


async def _paths(start: Place, words: Sequence[str], meanings: Sequence[set[str]], walk: Walk) -> list[_Path]:
    """Those on which each step has its word. None at all in a graph that offers too many."""
    found: list[_Path] = [()]
    tried = 0
    for path in found:
        here = path[-1].place if path else start
        for way in sorted(await walk.ways(here)) if len(path) < MOST_STEPS else ():
            if (tried := tried + 1) > _MOST_PLACES:
                return []
            step = await _step(here, way, words, meanings, walk)
            if step and _each_has_a_word((*path, step), len(words)):
                found.append((*path, step))
    return found[1:]


async def _step(
    here: Place, way: Way, words: Sequence[str], meanings: Sequence[set[str]], walk: Walk
) -> _Step | None:
    place = await walk.step(here, way)
    describing = frozenset(at for at, word in enumerate(words) if place.is_called(word))
    step = _Step(
        place, frozenset(at for at, meant in enumerate(meanings) if way.relation in meant), describing
    )
    # Between like things only grammar tells the direction: who reports to Ada, and to whom she reports.
    return step if place.entities and step.words and not await walk.joins_like_things(here, way) else None


def _each_has_a_word(path: _Path, count: int) -> bool:
    orders = permutations(range(count), len(path))
    return any(all(at in step.words for at, step in zip(order, path, strict=True)) for order in orders)


def _left_over(path: _Path, count: int) -> list[int]:
    return [at for at in range(count) if not any(at in step.words for step in path)]


def _is_whole(path: _Path, words: Sequence[str], vocabulary: Vocabulary) -> bool:
    """An unknown word or two may stand for a step that is known only by what it reaches."""
    if len(words) == 1:  # The grammar has ruled on a lone relation already.
        return bool(path[0].describing)
    left_over = [english.root(words[at]) for at in _left_over(path, len(words))]
    unnamed = sum(not step.naming - step.describing for step in path)
    return len(left_over) <= _UNKNOWN_WORDS_A_STEP * unnamed and vocabulary.roots.keys().isdisjoint(left_over)


def _misfit(path: _Path, words: Sequence[str]) -> tuple[int, int]:
    return len(_left_over(path, len(words))), len(path)
