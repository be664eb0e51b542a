"""The words that say where to walk, in the order in which they apply: from the entity outwards.

In "the office of the person who mentors Ada's manager" that is manager, mentors, person, office.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement, islice
from typing import Literal

from moot_services.graph import english
from moot_services.graph.english import ARTICLES, BE, DO, HAVE, PREPOSITIONS
from moot_services.graph.wording import ENTITY, OWNS

Role = Literal["verb", "link", "of", "noun", "modifier", "back"]
"""A `verb` or an `of` ("the manager of", "Ada's manager") is a step. A `link` ("in", "has") is one unless the
next noun is. A `noun` is a step or says what has been reached. `back` returns along the step before it."""

_AUXILIARIES = BE | DO | HAVE
_SMALL = _AUXILIARIES | ARTICLES | PREPOSITIONS | english.ASKING | {"that", "whose", "same", ENTITY, OWNS, ""}
_MOST_ORDERS = 12


@dataclass(frozen=True)
class Cue:
    word: str
    role: Role
    at: int
    """How many words to the right of the entity; negative to its left."""
    acts: bool = False
    """Whether what has been reached so far does it, as Ada does in "Ada manages" and "managed by Ada"."""
    preposition: str = ""
    asked: bool = False
    """It names what the answer is, as in "which team"."""
    shared: bool = False
    passive: bool = False


def orders(words: Sequence[str]) -> list[list[Cue]]:
    """Where the grammar leaves a doubt, there are several."""
    line = _Line(words)
    left = [cue for at in range(-1, -line.entity - 1, -1) for cue in line.left(at)]
    attached, groups = line.right()
    last = [Cue(word, "noun", -99, asked=True) for word in ("where", "when") if word in (words[0], words[-1])]
    found: list[list[Cue]] = []
    for places in islice(combinations_with_replacement(_gaps(left), len(groups)), _MOST_ORDERS):
        order = list(attached)
        for index in range(len(left) + 1):
            order += [
                cue for place, group in zip(places, groups, strict=True) if place == index for cue in group
            ]
            order += left[index : index + 1]
        found += _with_sharing([*order, *last], line)
    return found


class _Line:
    def __init__(self, words: Sequence[str]) -> None:
        self.words, self.entity = words, words.index(ENTITY)

    def __getitem__(self, at: int) -> str:
        return self.words[self.entity + at] if 0 <= self.entity + at < len(self.words) else ""

    def left(self, at: int) -> list[Cue]:
        word, after = self[at], self[at + 1]
        preposition = after if after in PREPOSITIONS else ""
        if word in _SMALL:
            return self._link(at)
        if self[at - 1] == "whose":
            # In "whose staff also appear in", the noun names the step there as well as the step back.
            return [Cue(word, "of", at, acts=True)]
        if self._is_verb_on_left(at):
            return [self._verb(at, acts=after == "by")]
        asked = self._is_asked(at)
        if after not in _SMALL and not self._is_verb_on_left(at + 1):
            return [Cue(word, "modifier", at)]
        return [Cue(word, "of" if after == "of" else "noun", at, preposition=preposition, asked=asked)]

    def right(self) -> tuple[list[Cue], list[list[Cue]]]:
        """The nouns that cling to the entity, and then each predicate."""
        groups: list[list[Cue]] = [[]]
        for at in range(1, len(self.words) - self.entity):
            word, before = self[at], self[at - 1]
            if word in _SMALL:
                groups += [[cue] for cue in self._link(at)]
            elif self._is_verb_on_right(at):
                groups.append([self._verb(at, acts=self[at + 1] != "by")])
            elif self._is_predicate_noun(at):
                groups.append([Cue(word, "of", at, acts=True, preposition=self[at + 1])])
            else:
                cue = Cue(word, "of" if before == OWNS else "noun", at, asked=self._is_asked(at))
                if cue.asked and len(groups) == 1:
                    groups.append([])
                groups[-1].append(cue)
        return groups[0], groups[1:]

    def _is_predicate_noun(self, at: int) -> bool:
        """As in "X is a member of" and "what is X part of"."""
        before, after = self[at - 1], self[at + 1]
        if after == "of" and not self[at + 2]:
            return True
        return before in ARTICLES | BE and after in PREPOSITIONS and self[at - 2] not in PREPOSITIONS

    def _verb(self, at: int, *, acts: bool) -> Cue:
        word, after = self[at], self[at + 1]
        light = english.root(word) in _LIGHT
        passive = english.is_participle(word) and any(self[at - back] in BE for back in (1, 2))
        preposition = after if after in PREPOSITIONS else ""
        return Cue(word, "link" if light else "verb", at, acts, preposition, passive=passive)

    def _link(self, at: int) -> list[Cue]:
        """A preposition or a "have" that no verb accounts for."""
        word, before, after = self[at], self[at - 1], self[at + 1]
        if word in HAVE and not english.is_participle(after) and after != "been":
            return [Cue("have", "link", at, acts=at > 0)]
        is_verb = self._is_verb_on_left if at < 0 else self._is_verb_on_right
        taken = before not in _SMALL and (is_verb(at - 1) or (at > 0 and self[at - 2] in ARTICLES | BE))
        if word not in PREPOSITIONS or word in ("of", "as") or taken or before in PREPOSITIONS:
            return []
        return [Cue(word, "link", at, acts=(at > 0) != (word == "by"), preposition=word)]

    def _is_asked(self, at: int) -> bool:
        start = next(each for each in range(at - 1, -999, -1) if self[each] in _SMALL)
        return self[start] in ("which", "what", "how") and (at > 0 or self[start - 1] in _SMALL)

    def _is_verb_on_left(self, at: int) -> bool:
        word, before, after = self[at], self[at - 1], self[at + 1]
        if word in _SMALL or before in ARTICLES | {"whose", "same", "how", "of"}:
            return False
        if after == "of":
            return english.is_participle(word)
        if english.is_participle(word) or before in ("who", "that") or before in DO:
            return True
        governs = after in ARTICLES | PREPOSITIONS | {ENTITY, "whose", "same"}
        if before in ("which", "what"):
            relative = self[at - 2] not in _SMALL
            return relative or (governs and before == "what")
        if before in BE:
            return after in PREPOSITIONS or (word.endswith("ing") and governs)
        if before in _SMALL or self._is_verb_on_left(at - 1):
            return False
        if self[at - 2] in ("which", "what") and before.endswith("s") and after not in _AUXILIARIES:
            return True
        # After a noun: "which teams use Redis" and "teams share servers with", but "the start date for".
        return _is_sharing(word) or (
            governs and (self[at - 2] != "the" or before.endswith("s") or after != "for")
        )

    def _is_verb_on_right(self, at: int) -> bool:
        word, before, after = self[at], self[at - 1], self[at + 1]
        if word in _SMALL or before in ARTICLES | PREPOSITIONS | {OWNS, "which", "what", "same"}:
            return False
        if english.is_participle(word) or before in DO:
            return True
        if before in BE or self._is_verb_on_right(at - 1):
            return word.endswith("ing")
        if (
            after == OWNS
            or after in _AUXILIARIES
            or (before == ENTITY and after not in _SMALL and self[-1] == "the")
        ):
            return False
        if any(self[each] in DO for each in range(-self.entity, 0)) or word.endswith("ing"):
            return after in _SMALL or before == ENTITY or self[at + 2] == "with"
        agrees = word.endswith("s") and (after in PREPOSITIONS or not english.names_a_doer(word))
        return (agrees and (self[at - 2] != OWNS or self[-1] not in BE)) or (
            after in PREPOSITIONS and after != "of"
        )


_LIGHT = {english.root(word) for word in english.LIGHT_VERBS}


def _is_sharing(word: str) -> bool:
    return word in ("share", "shares", "shared", "sharing")


def _gaps(left: Sequence[Cue]) -> list[int]:
    """Where a predicate from the right may apply: wherever what has been read so far is a subject."""
    gaps = [
        index
        for index, cue in enumerate(left)
        if cue.role == "noun"
        and not cue.preposition
        and (index == 0 or (left[index - 1].role in ("noun", "of", "modifier") and not left[index - 1].acts))
    ]
    open_ended = not left or (left[-1].role in ("noun", "of", "modifier") and not left[-1].asked)
    return [*gaps, len(left)] if open_ended else gaps


def _with_sharing(order: list[Cue], line: _Line) -> Iterator[list[Cue]]:
    """Spells out "shares a team with", "the same team as" and "co-wrote" as a step out and a step back."""
    for index, cue in enumerate(order):
        before, after = order[:index], order[index + 1 :]
        back = Cue("", "back", cue.at)
        common = line[cue.at - 1] == "same" or any(_is_sharing(line[cue.at - n]) for n in (1, 2))
        if cue.at < 0 and cue.role != "link" and common:
            if before and before[-1].word == "with":
                before.pop()
            noun = replace(cue, role="noun", preposition="", shared=True)
            yield from _same(before, noun, [each for each in after if not _is_sharing(each.word)])
            return
        if cue.role == "verb" and cue.at > 0 and _is_sharing(cue.word) and after:
            rest = [each for each in after[1:] if each.word != "with"]
            yield [*before, replace(after[0], role="of", acts=False, shared=True), back, *rest]
            return
        if cue.word.startswith("co-") or (
            cue.role == "verb" and cue.preposition == "with" and not cue.passive
        ):
            fellow = cue.role != "verb" and cue.word[3:] in english.FELLOWS.values()
            out = replace(cue, word=cue.word.removeprefix("co-"), acts=not fellow, shared=True)
            things = [each for each in order if each.at == cue.at + 1 and each.role == "noun"]
            kept = [[c for c in side if c not in things and c.word != "with"] for side in (before, after)]
            yield [*kept[0], out, *(replace(c, preposition="") for c in things), back, *kept[1]]
            if not fellow and ("with" not in line.words or not cue.word.startswith("co-")):
                # A firm's co-founders are its founders, and a person's are other people.
                yield [*before, replace(out, acts=cue.acts, shared=False), *after]
            return
        if cue.role == "of" and cue.acts and cue.at < 0 and before and before[-1].role == "link":
            yield [*before[:-1], replace(cue, acts=False, shared=True), back, *after]
    yield order


def _same(before: list[Cue], noun: Cue, after: list[Cue]) -> Iterator[list[Cue]]:
    """In "works in the same office as", the verb or the noun names the step."""
    back = Cue("", "back", noun.at)
    verb = after[0] if after and after[0].role in ("verb", "link") and after[0].at < 0 else None
    rest = after[1:] if verb else after
    echo = [replace(verb, role="modifier")] if verb and verb.role == "verb" else []
    yield [*before, replace(noun, role="of"), *echo, back, *rest]
    if verb:
        yield [*before, replace(verb, acts=not verb.acts, shared=True), noun, back, *rest]
