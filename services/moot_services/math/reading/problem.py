"""Reads a whole message as steps to work through, with what it takes from the turns before it."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from moot_contracts.values import Turn
from moot_services.math.reading import numerals, terminals
from moot_services.math.reading.followups import varied
from moot_services.math.reading.lookalikes import has_label, is_calculation
from moot_services.math.reading.phrasing import Reader, TooHard
from moot_services.math.reading.rules import grammar, spread
from moot_services.math.reading.spelling import respell
from moot_services.math.reading.tokens import Token, Unknown, cut
from moot_services.math.tree import IT, Problem, Term, depth, free, make, uses, walk

MAX_CHARS = 2000
MAX_TOKENS = 500
MAX_DEPTH = 60
MAX_TURNS = 12
"""How far back a chain of follow-ups is followed."""

_STOPS = frozenset(".?;\n")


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
        term = _parse(tokens, "formula", set())
        if term and not free(term) and not uses(term, "it") and depth(term) <= MAX_DEPTH:
            return Problem((make("fraction", term),))
    return None


def _read(text: str, before: Sequence[str]) -> _Reading | None:
    spellings = [] if len(text) > MAX_CHARS or has_label(text) else _spellings(text)
    for tokens in spellings:
        if reading := _after(None, tokens, text):
            return reading
    previous = _read(before[-1], before[:-1]) if spellings and before else None
    if not previous:
        return None
    if reading := _after(previous, spellings[0], text):
        return reading
    if not (tokens := varied(previous.tokens, spellings[0])):
        return None
    context = _Reading(Problem(previous.problem.earlier), []) if previous.problem.earlier else None
    return _after(context, tokens, "".join(" " * (not token.tight) + token.text for token in tokens))


@cache
def _vocabulary() -> frozenset[str]:
    return grammar().words | terminals.WORDS | numerals.WORDS | _STOPS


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


def _after(previous: _Reading | None, tokens: list[Token], text: str) -> _Reading | None:
    earlier = previous.problem.earlier + previous.problem.steps if previous else ()
    called = {part.text.rstrip("'") for step in earlier for part in walk(step) if part.op == "call"}
    steps = _steps(tokens, called | _defined(tokens))
    if not steps or any(depth(step) > MAX_DEPTH for step in steps):
        return None
    if not all(map(_well_written, steps)) or _exclaims(tokens, steps[-1]):
        return None
    currencies = {part.text for step in steps for part in walk(step) if part.op == "money"}
    if len(currencies) > 1 or not _stands(earlier, steps, text):
        return None
    return _Reading(Problem(tuple(steps), earlier), tokens)


def _stands(earlier: Sequence[Term], steps: list[Term], text: str) -> bool:
    """Whether each step is a calculation, and has before it all that it refers to."""
    every = [*earlier, *steps]
    for index in range(len(earlier), len(every)):
        step = asked = every[index]
        conditions = [each for each in every[:index] if each.op in ("given", "solve")]
        if step.op == "where":
            asked, conditions = step.args[0], [*conditions, *step.args[1:]]
        if (uses(step, "it") and index == 0) or (
            asked.op == "solve" and not asked.args[1:] and not conditions
        ):
            return False
        if asked.op == "ask" and any(uses(following, "it") for following in every[index + 1 : index + 2]):
            asked = asked._replace(op="compute")  # "What is 22/7? Round it." is no date.
        fills_in = step.op == "where" and asked.args[0] == IT
        if not fills_in and not is_calculation(asked, text, set().union(*map(free, conditions))):
            return False
    return True


def _steps(tokens: list[Token], functions: set[str]) -> list[Term] | None:
    sentences: list[list[Token]] = [[]]
    for token in tokens:
        if token.text not in _STOPS:
            sentences[-1].append(token)
        elif sentences[-1] and not (token.text == "\n" and sentences[-1][-1].text in ":,"):
            sentences.append([])
    # One sentence may run over several lines, as a system of equations does.
    joined = [Token("sign", ",") if token.text in "\n;" else token for token in tokens]
    whole = [[token for token in joined[:-1] + [t for t in joined[-1:] if t.text not in _STOPS]]]
    several = any(token.text in "\n;" for token in tokens)
    for attempt in [whole] * several + [list(filter(None, sentences))]:
        terms = [_parse(sentence, "sentence", functions) for sentence in attempt]
        if all(terms):
            return _arranged([step for term in filter(None, terms) for step in spread(term)])
    return None


def _arranged(steps: list[Term]) -> list[Term] | None:
    """An equation that stands alone is solved; one that comes with a question is a condition of it."""
    if steps and all(step.op == "stated" for step in steps):
        equations = [relation for step in steps for relation in step.args]
        return [make("solve", make("unknowns"), *equations)] if _worth_solving(equations) else None
    return [step._replace(op="given") if step.op == "stated" else step for step in steps]


def _worth_solving(relations: list[Term]) -> bool:
    """With no verb, 2x + 3 = 7 asks for x. E = mc^2, x = 5 and "I <3 u" ask for nothing."""
    unknowns = set().union(*map(free, relations)) - {"e"}
    plain = all(any(side.op in ("name", "call") for side in relation.args) for relation in relations)
    return not plain and 0 < len(unknowns) <= len(relations) and any(uses(r, "num") for r in relations)


def _parse(tokens: list[Token], kind: str, functions: set[str]) -> Term | None:
    try:
        return Reader(tokens, functions).read(kind, 0, len(tokens))
    except (TooHard, RecursionError):
        return None


def _defined(tokens: list[Token]) -> set[str]:
    """The letters that come in the shape `f(x, y) =`."""
    shape = "".join(
        "v"
        if token.kind == "letter"
        else "="
        if token.text == "be"
        else token.text[0]
        if token.kind == "sign"
        else "w"
        for token in tokens
    )
    heads = [(tokens[m.start()], tokens[m.start() + 2]) for m in re.finditer(r"v\(v(,v)*\)=", shape)]
    return {head.term.text for head, first in heads if head.term and head.term != first.term}


def _well_written(step: Term) -> bool:
    """Outside a stated base, 007 is a name and 1a is not a number."""
    if step.op in ("from_base", "in_base"):
        return True
    if step.op == "digits" or (step.op == "num" and re.match(r"0\d", step.text)):
        return False
    return all(map(_well_written, step.args))


def _exclaims(tokens: list[Token], step: Term) -> bool:
    """In "what is 7 times 8!" there is no telling a factorial from excitement."""
    if tokens[-1].text != "!" or sum(token.text == "!" for token in tokens) > 1:
        return False
    return uses(step, "factorial") and step.args[0].op != "factorial"
