"""Reads a whole message as steps to work through, with what it takes from the turns before it."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

from moot_contracts.values import Turn
from moot_services.math.reading import lexicon, numerals
from moot_services.math.reading.ambiguity import is_ambiguous
from moot_services.math.reading.followups import varied
from moot_services.math.reading.lookalikes import has_label
from moot_services.math.reading.phrasing import parse
from moot_services.math.reading.reordering import reorderings
from moot_services.math.reading.rules import grammar
from moot_services.math.reading.spelling import respell
from moot_services.math.reading.steps import MAX_DEPTH, STOPS, read_steps
from moot_services.math.reading.tokens import Token, Unknown, cut
from moot_services.math.tree import VARYING, Problem, Term, depth, free, make, uses

MAX_CHARS = 2000
MAX_TOKENS = 500
MAX_TURNS = 12
"""How far back a chain of follow-ups is followed."""


class _Reading(NamedTuple):
    problem: Problem
    tokens: list[Token]


def read(question: str, earlier: Sequence[Turn] = ()) -> Problem | None:
    """None unless every word is part of an exact task."""
    before = [turn.content for turn in earlier[-2 * MAX_TURNS :] if turn.role == "user"]
    reading = _read(question, before)
    asks = reading and any(step.op != "given" for step in reading.problem.steps)
    return reading.problem if reading and asks else None


def read_arithmetic(expression: str) -> Problem | None:
    """One formula with no variables. It is known to be one, so 9/11 is a fraction."""
    for tokens in _spellings(expression):
        term = parse(tokens, "formula", set())
        if term and not free(term) and not uses(term, "it") and depth(term) <= MAX_DEPTH:
            return Problem((make("fraction", term),))
    return None


def _read(text: str, before: Sequence[str]) -> _Reading | None:
    spellings = [] if len(text) > MAX_CHARS or has_label(text) or is_ambiguous(text) else _spellings(text)
    orders = chain(spellings, *map(reorderings, spellings))
    alone = next(filter(None, (_after((), tokens, text) for tokens in orders)), None)
    if not spellings or not before or (alone and not _open_letters(alone.problem)):
        return alone
    if not (previous := _read(before[-1], before[:-1])):
        return alone
    earlier = previous.problem.earlier + previous.problem.steps
    if alone and not _defines(earlier, alone.problem):
        return alone
    if reading := _after(earlier, spellings[0], text):
        return reading
    tokens = varied(previous.tokens, spellings[0])
    text = "".join(" " * (not token.tight) + token.text for token in tokens or ())
    return _after(previous.problem.earlier, tokens, text) if tokens else None


@cache
def _vocabulary() -> frozenset[str]:
    return grammar().words | lexicon.WORDS | numerals.WORDS | STOPS


def _spellings(text: str) -> list[list[Token]]:
    """The tokens with 1,234 as one number, and then, if that differs, as two."""
    if len(text) > MAX_CHARS:
        return []
    text = respell(text).strip()
    groupings = (True, False) if re.search(r"\d,\d{3}", text) else (True,)
    try:
        spellings = [cut(text, _vocabulary(), grouped=grouped) for grouped in groupings]
    except Unknown:
        return []
    return [numerals.join(tokens) for tokens in spellings if 0 < len(tokens) <= MAX_TOKENS]


def _after(earlier: tuple[Term, ...], tokens: list[Token], text: str) -> _Reading | None:
    steps = read_steps(tokens, text, earlier)
    return _Reading(Problem(tuple(steps), earlier), tokens) if steps else None


def _open_letters(problem: Problem) -> set[str]:
    """Letters that an earlier turn may have given a meaning."""
    if any(step.op not in ("ask", "compute") for step in problem.steps):
        return set()
    return set().union(*map(free, problem.steps))


def _defines(earlier: Sequence[Term], problem: Problem) -> bool:
    """After "let x = 3", x + x is 6, though the derivative of x^2 is still 2x."""
    relations = [relation for step in earlier if step.op == "given" for relation in step.args]
    formal = any(uses(step, "simplify", "expand", "factor", *VARYING) for step in problem.steps)
    defined = {left.text for _, (left, right), _ in relations if free(right) or not formal}
    return bool(defined & _open_letters(problem))
