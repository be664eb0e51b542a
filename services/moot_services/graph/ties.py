"""Which relations a word of the question can mean, and in which direction, as far as code can tell."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from moot_runtime.graph.facts import Way, spelt_out
from moot_services.graph import english
from moot_services.graph.cues import Cue
from moot_services.graph.english import root

SYNONYM = 0.15
_UNSAID = english.BE | english.HAVE | english.ARTICLES | english.PREPOSITIONS
_ALIKE = ({"at", "for", "in", "of", "within"}, {"on", "upon", "in", "to", "into"}, {"of", "from"})


class Tie(NamedTuple):
    way: Way
    cost: float
    firm: bool = True
    """Whether the grammar of the relation's name settles the direction."""


class _Sense(NamedTuple):
    line: int
    converse: bool
    preposition: str
    mark: str


@dataclass(frozen=True)
class Relation:
    name: str
    words: tuple[str, ...]
    preposition: str
    is_noun: bool

    @classmethod
    def read(cls, name: str) -> Relation:
        every = spelt_out(name) or [name]
        words = [word for word in every if word not in _UNSAID] or every[-1:]
        preposition = every[-1] if every[-1] in english.PREPOSITIONS else ""
        verb = english.is_participle(words[0]) or (words[0].endswith("s") and not words[0].endswith("ss"))
        return cls(name, tuple(words), preposition, not preposition and (every[0] in _UNSAID or not verb))

    def subject_acts(self, word: str) -> bool:
        """Whether the subject does what the word says, as in `manages` and `manager_of`, not `manager`."""
        # In `assigned_reviewer`, both words are about the object.
        about_object = english.is_participle(self.words[0]) and english.names_a_doer(self.words[-1])
        names_object = self.is_noun or (not self.preposition and (word != self.words[0] or about_object))
        return (not names_object and self.preposition != "by") != english.names_the_done_to(word)

    @property
    def mutual(self) -> bool:
        return (self.preposition == "with" and not english.is_participle(self.words[0])) or self.marked("=")

    @property
    def takes_with(self) -> bool:
        return self.preposition == "with" or self.mutual

    def marked(self, mark: str) -> bool:
        return any(sense.mark == mark for word in self.words for sense in _senses(word, self.preposition))


class Vocabulary:
    """A graph's relations, by the words of their names."""

    def __init__(self, names: Sequence[str]) -> None:
        self.relations = {name: Relation.read(name) for name in names}
        self.roots: dict[str, list[tuple[Relation, str]]] = defaultdict(list)
        self._by_line: dict[int, list[tuple[Relation, str, _Sense]]] = defaultdict(list)
        for relation in self.relations.values():
            for word in relation.words:
                self.roots[root(word)].append((relation, word))
                for sense in _senses(word, relation.preposition, named=True):
                    self._by_line[sense.line].append((relation, word, sense))

    def ties(self, cue: Cue) -> list[Tie]:
        """The cheapest first."""
        own, synonyms = self._own(cue), self._synonyms(cue)
        # A graph that has a `department` does not mean its teams by that word.
        as_named = cue.preposition and any(tie.cost < _OTHER_PREPOSITION for tie in own)
        found = own if as_named or (own and cue.role in ("noun", "of")) else own + synonyms
        if cue.role == "verb" and cue.preposition == "with" and not (cue.shared or cue.passive):
            # Whom someone works with is not what they work on.
            meant = {sense.line for sense in _senses(cue.word, "with") if sense.preposition}
            found = [t for t in found if meant or self.relations[t.way.relation].takes_with]
        return sorted(found, key=lambda tie: tie.cost)

    def _own(self, cue: Cue) -> list[Tie]:
        if cue.word == "have":
            named = [name for name in self.relations if spelt_out(name)[:1] == ["has"] and not cue.acts]
            return [Tie(Way(name, False), SYNONYM) for name in named]
        if cue.word in english.PREPOSITIONS:
            ending = [each for each in self.relations.values() if each.preposition == cue.word]
            return [Tie(Way(each.name, cue.acts != (cue.word == "by")), SYNONYM) for each in ending]
        for head in english.heads(cue.word):
            if found := self.roots.get(root(head)):
                ties = [_tie(cue, relation, word) for relation, word in found]
                exact = any(relation.preposition == cue.preposition != "" for relation, _ in found)
                return [
                    t
                    for t in ties
                    if t and not (exact and cue.role == "verb" and t.cost >= _OTHER_PREPOSITION)
                ]
        return []

    def _synonyms(self, cue: Cue) -> list[Tie]:
        acts = cue.acts != (cue.role != "verb" and english.names_the_done_to(cue.word))
        return [
            Tie(
                Way(relation.name, (acts == relation.subject_acts(word)) == (ours.converse == its.converse)),
                SYNONYM,
            )
            for ours in _senses(cue.word, cue.preposition if cue.role != "noun" else "")
            for relation, word, its in self._by_line.get(ours.line, ())
            if root(word) != root(cue.word)
        ]


vocabulary = lru_cache(64)(Vocabulary)
_OTHER_PREPOSITION = 0.12


def is_familiar(word: str) -> bool:
    """If so and it ties to nothing, then it means something that the graph lacks."""
    return root(word) in _thesaurus() and word not in english.PREPOSITIONS


def _tie(cue: Cue, relation: Relation, word: str) -> Tie | None:
    ours, its = ("" if each == "by" else each for each in (cue.preposition, relation.preposition))
    is_verb = cue.role in ("verb", "link")
    cost = 0.01 * (len(relation.words) - 1)
    if is_verb and ours and its and ours != its:
        if not any({ours, its} <= alike for alike in _ALIKE):
            return None
        cost += _OTHER_PREPOSITION
    elif is_verb and ours != its:
        cost += _OTHER_PREPOSITION
    forward = (cue.acts != (not is_verb and english.names_the_done_to(cue.word))) == relation.subject_acts(
        word
    )
    plain = not relation.preposition and not english.names_a_doer(cue.word)
    unclear = (is_verb and relation.is_noun) or len(relation.words) > 1 or english.names_a_doer(word)
    if not is_verb and plain and english.singular(cue.word) == english.singular(word):
        # "Its imports" are what it imports, but "its lead" is who leads it.
        forward, unclear = not cue.acts, unclear or not relation.is_noun
    return Tie(Way(relation.name, forward), cost, bool(relation.preposition) or not unclear)


def _senses(word: str, preposition: str, *, named: bool = False) -> list[_Sense]:
    """For a relation's name, only the first line that fits counts: `works_on` is not also `member_of`."""
    every = _thesaurus().get(root(word), [])
    fitting = [sense for sense in every if sense.preposition in ("", preposition)]
    if not preposition or preposition == "of":
        fitting = fitting or every
    if any(sense.preposition == preposition != "" for sense in fitting):
        fitting = [sense for sense in fitting if sense.preposition]
    return fitting[:1] if named else fitting


@cache
def _thesaurus() -> dict[str, list[_Sense]]:
    senses: dict[str, list[tuple[int, _Sense]]] = defaultdict(list)
    for number, line in enumerate(
        files(__package__).joinpath("synonyms.txt").read_text("utf-8").splitlines()
    ):
        mark = line[0] if line[0] in "=<" else ""
        for converse, side in enumerate(() if line[0] == "#" else line.lstrip("=<").split("/")):
            for place, entry in enumerate(side.split(",")):
                word, _, preposition = entry.strip().partition(" ")
                turned = bool(converse) != english.names_the_done_to(word)
                senses[root(word)].append((place, _Sense(number, turned, preposition, mark)))
    return {word: [sense for _, sense in sorted(found)] for word, found in senses.items()}
