"""Matches tokens against the phrase grammar. A reading takes in every token, or there is none."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import accumulate

from moot_services.math.reading import formula, lexicon, terminals
from moot_services.math.reading.meanings import resolved
from moot_services.math.reading.rules import Choice, Rule, Slot, Wording, grammar, spread
from moot_services.math.reading.tokens import Token
from moot_services.math.tree import ABSENT, Term, name, num

EFFORT = 60_000
"""How many steps a reading may take. Real questions take hundreds."""

Spans = tuple[tuple[Slot, int, int], ...]
_BRACKETS = dict.fromkeys("([{", 1) | dict.fromkeys(")]}", -1)


class _TooHard(Exception):
    """The text has too many possible readings to try."""


def parse(tokens: Sequence[Token], kind: str, functions: Collection[str]) -> Term | None:
    try:
        return _Reader(tokens, functions).read(kind, 0, len(tokens))
    except _TooHard, terminals.Unreadable, RecursionError:
        return None


class _Reader:
    def __init__(self, tokens: Sequence[Token], functions: Collection[str]) -> None:
        self._tokens = tokens
        self._functions = functions
        self._texts = [token.text for token in tokens]
        self._depths = [0, *accumulate(_BRACKETS.get(text, 0) for text in self._texts)]
        self._prose = [0, *accumulate(not (t.term or t.text in lexicon.WORDS) for t in tokens)]
        self._known: dict[tuple[str, int, int], Term | None] = {}
        self._rules: dict[str, list[Rule]] = {}
        self._effort = 0

    def read(self, kind: str, start: int, end: int) -> Term | None:
        key = (kind, start, end)
        if key not in self._known:
            self._known[key] = None  # A rule that leads back to itself finds nothing.
            self._known[key] = self._read(kind, start, end)
        return self._known[key]

    def _read(self, kind: str, start: int, end: int) -> Term | None:
        if kind in ("formula", "continued"):
            return self._formula(start, end, continued=kind == "continued")
        if kind == "term":
            term = self.read("formula", start, end)
            return term if term and term.op != "add" else None
        if kind in ("number", "ordinal", "letter"):
            return self._tokens[start].term
        present = set(self._texts[start:end])
        for rule in self._candidates(kind):
            self._spend(1)
            if any(map(present.isdisjoint, rule.needs)):
                continue
            for spans in self._splits(rule.wording, start, end, ()):
                if term := self._meaning(rule, spans):
                    return term
        return None

    def _candidates(self, kind: str) -> list[Rule]:
        """The rules that the text has the words for, and for whose slots it has them too."""
        if kind not in self._rules:
            lacks = set(self._texts).isdisjoint
            self._rules[kind] = [rule for rule in grammar().rules[kind] if not any(map(lacks, rule.needs))]
            self._rules[kind] = [rule for rule in self._rules[kind] if all(map(self._may_fill, rule.wording))]
        return self._rules[kind]

    def _may_fill(self, item: object) -> bool:
        return (
            not isinstance(item, Slot)
            or item.kind not in grammar().rules
            or bool(self._candidates(item.kind))
        )

    def _formula(self, start: int, end: int, *, continued: bool) -> Term | None:
        """A continued one, such as "times 3", starts from the last result."""
        # "What" is the unknown in "7 times what is 56", but not at the start of "what is x".
        asks = self._texts[end - 1 : end + 1] == ["what", "is"] and (
            end - start == 1 or self._tokens[end - 2].term or self._texts[end - 2] == ")"
        )
        if asks or self._prose[start] != self._prose[end]:
            return None
        self._spend(3 * (end - start))
        tokens = [Token("word", "it")] * continued + list(self._tokens[start:end])
        try:
            return formula.parse(terminals.terminals(tokens, self._functions))
        except terminals.Unreadable:
            return None

    def _meaning(self, rule: Rule, spans: Spans) -> Term | None:
        slots = {}
        for slot, start, end in sorted(spans, key=lambda span: span[2] - span[1]):
            if not (term := self.read(slot.kind, start, end)):
                return None
            slots[slot.name] = term
        terms = _filled(iter(re.findall(r"\w+\(?|\)", rule.meaning)), slots | {"K": name("k")})
        return terms[0] if terms else None

    def _splits(self, wording: Wording, at: int, end: int, spans: Spans) -> Iterator[Spans]:
        """Every way to line up the wording's own words with the tokens. The slots are read afterwards."""
        self._spend(1)
        while wording and isinstance(wording[0], frozenset):
            if at == end or self._texts[at] not in wording[0]:
                return
            wording, at = wording[1:], at + 1
        if not wording:
            if at == end:
                yield spans
        elif isinstance(item := wording[0], Choice):
            for option in item.options:
                first = option[0] if option else None
                if not isinstance(first, frozenset) or (at < end and self._texts[at] in first):
                    yield from self._splits(option + wording[1:], at, end, spans)
        elif isinstance(item, Slot) and at < end:
            # The longest clause first, so that "add 1/2 and 1/3 and round it" keeps both fractions.
            for stop in self._stops(item, wording[1:], at, end)[:: -1 if item.kind == "clause" else 1]:
                yield from self._splits(wording[1:], stop, end, (*spans, (item, at, stop)))

    def _stops(self, slot: Slot, rest: Wording, at: int, end: int) -> list[int]:
        """Where a slot might end: outside any bracket, and before a word that can follow it."""
        if slot.kind in ("number", "ordinal", "letter"):
            return [at + 1] if self._tokens[at].kind == slot.kind else []
        following = _openers(rest)
        return [
            stop
            for stop in (range(at + 1, end + 1) if rest else (end,))
            if self._depths[stop] == self._depths[at]
            and not (slot.kind == "clause" and self._is_decimal_comma(stop))
            and (
                stop == end
                or (self._texts[stop] in following if following is not None else self._parts(stop))
            )
        ]

    def _is_decimal_comma(self, at: int) -> bool:
        """2*1,5+2 is not two questions."""
        around = self._tokens[at - 1 : at + 2]
        return [token.kind for token in around] == ["number", "sign", "number"] and around[2].tight

    def _parts(self, at: int) -> bool:
        """Whether one slot may end and another start here. Not inside 2pi."""
        return not self._tokens[at].tight or "sign" in (self._tokens[at].kind, self._tokens[at - 1].kind)

    def _spend(self, effort: int) -> None:
        self._effort += effort
        if self._effort > EFFORT:
            raise _TooHard


def _filled(pieces: Iterator[str], slots: Mapping[str, Term]) -> list[Term] | None:
    """Reads a meaning up to its closing bracket. A `list` is spread among the arguments that it is put in."""
    terms: list[Term] = []
    for piece in pieces:
        if piece == ")":
            break
        if not piece.endswith("("):
            terms.append(num(piece) if piece.isdigit() else slots.get(piece, ABSENT))
            continue
        args = _filled(pieces, slots)
        if args is None or not (
            term := resolved(Term(piece[:-1], tuple(t for arg in args for t in spread(arg))))
        ):
            return None
        terms.append(term)
    return terms


def _openers(wording: Wording) -> frozenset[str] | None:
    """The words that it can start with; None if it can start with a slot."""
    if not wording:
        return frozenset()
    item = wording[0]
    if not isinstance(item, Choice):
        return item if isinstance(item, frozenset) else None
    each = [_openers(option + wording[1:]) for option in item.options]
    return None if None in each else frozenset().union(*filter(None, each))
