"""Reads the sentences of one message as steps, and turns down any that would leave a part unanswered."""

import re
from collections.abc import Sequence
from itertools import pairwise

from moot_services.math.reading.lookalikes import is_calculation, is_worth_solving
from moot_services.math.reading.phrasing import parse
from moot_services.math.reading.rules import spread
from moot_services.math.reading.tokens import Token
from moot_services.math.tree import IT, Term, depth, free, make, uses, walk

MAX_DEPTH = 60
STOPS = frozenset(".?;\n")

_ARITHMETIC = ("add", "mul", "div", "pow", "neg", "mod", "sqrt", "factorial", "choose")


def read_steps(tokens: list[Token], text: str, earlier: Sequence[Term]) -> list[Term] | None:
    functions = _defined(tokens) | {call.rstrip("'") for step in earlier for call in _calls(step)}
    steps = _parsed(tokens, functions)
    if not steps or any(depth(step) > MAX_DEPTH for step in steps) or not (steps := _arranged(steps)):
        return None
    currencies = {part.text for step in steps for part in walk(step) if part.op == "money"}
    if len(currencies) > 1 or not all(map(_well_written, steps)) or _exclaims(tokens, steps[-1]):
        return None
    # After "In binary, what is 1 + 1?" there is no telling which base "What is 10 + 11?" is in.
    if any(uses(a, "in_base") and not uses(b, "in_base", "from_base", "it") for a, b in pairwise(steps)):
        return None
    if any(token.text == "real" for token in tokens):
        steps = list(map(_over_the_reals, steps))
    every = [*earlier, *steps]
    new = range(len(earlier), len(every))
    return steps if all(_stands(every[:i], every[i], every[i + 1 :], text) for i in new) else None


def _parsed(tokens: list[Token], functions: set[str]) -> list[Term] | None:
    sentences: list[list[Token]] = [[]]
    for token in tokens:
        if token.text not in STOPS:
            sentences[-1].append(token)
        elif sentences[-1] and sentences[-1][-1].text not in (":", ","):
            sentences.append([])
    sentences = list(filter(None, sentences))
    # One question may run over several lines, as a system of equations does, or over several sentences.
    whole = [token for sentence in sentences for token in (Token("sign", ","), *sentence)][1:]
    attempts = [sentences, [whole]] if len(sentences) > 1 else [sentences]
    for attempt in reversed(attempts) if any(token.text in ("\n", ";") for token in tokens) else attempts:
        terms = [parse(sentence, "sentence", functions) for sentence in attempt]
        if all(terms):
            return [step for term in filter(None, terms) for step in spread(term)]
    return None


def _arranged(steps: list[Term]) -> list[Term] | None:
    """An equation that stands alone is solved; one that comes with a question is a condition of it."""
    if all(step.op == "stated" for step in steps):
        equations = [relation for step in steps for relation in step.args]
        return [make("solve", make("unknowns"), *equations)] if is_worth_solving(equations) else None
    if steps[-1].op in ("stated", "given") and any(step.op not in ("stated", "given") for step in steps):
        return None
    for before, step in pairwise(steps):
        # In "factor x^2 - 1 and x^2 + x", the second formula is not just to be worked out.
        plain = before.op in ("stated", "given") or before.args[0].op in _ARITHMETIC
        if step.op == "bare" and step.args[0].op in _ARITHMETIC and not plain and not uses(step, "it"):
            return None
    return [step._replace(op={"stated": "given", "bare": "ask"}.get(step.op, step.op)) for step in steps]


def _over_the_reals(step: Term) -> Term:
    if step.op != "solve":
        return step
    unknowns, *relations = step.args
    return make("solve", make("unknowns", *unknowns.args, make("real")), *relations)


def _stands(before: list[Term], step: Term, after: list[Term], text: str) -> bool:
    """Whether it is a calculation that has all it refers to, or a condition that something refers to."""
    if uses(step, "it") and not before:
        return False
    if step.op == "given":
        return not after or any(_draws_on(step, later) for later in after)
    asked, conditions = step, [each for each in before if each.op in ("given", "solve")]
    if step.op == "where":
        asked, conditions = step.args[0], [*conditions, *step.args[1:]]
        if asked.args[0] == IT:
            return True
    if asked.op == "solve":
        return bool(asked.args[1:] or conditions)
    if after and uses(after[0], "it"):
        asked = asked._replace(op="compute")  # "What is 22/7? Round it." is no date.
    return is_calculation(asked, text, set().union(*map(free, conditions)))


def _draws_on(given: Term, later: Term) -> bool:
    def letters(step: Term) -> set[str]:
        return {part.text.rstrip("'") for part in walk(step) if part.op in ("name", "call")}

    return bool(letters(given) & letters(later)) or uses(later, "it") or later.op == "solve"


def _calls(step: Term) -> set[str]:
    return {part.text for part in walk(step) if part.op == "call"}


def _defined(tokens: list[Token]) -> set[str]:
    """The letters that come in the shape `f(x, y) =`."""
    marks = {"(": "(", ")": ")", ",": ",", "=": "=", "be": "="}
    shape = "".join("v" if token.kind == "letter" else marks.get(token.text, " ") for token in tokens)
    heads = [
        (tokens[found.start()], tokens[found.start() + 2]) for found in re.finditer(r"v\(v(,v)*\)=", shape)
    ]
    return {head.term.text for head, first in heads if head.term and head.term != first.term}


def _well_written(step: Term) -> bool:
    """Outside a stated base, 007 is a name and 1a is not a number."""
    if step.op in ("from_base", "in_base"):
        return not free(step)
    if step.op == "digits" or (step.op == "num" and re.match(r"0\d", step.text)):
        return False
    return all(map(_well_written, step.args))


def _exclaims(tokens: list[Token], step: Term) -> bool:
    """In "what is 7 times 8!" there is no telling a factorial from excitement."""
    if tokens[-1].text != "!" or sum(token.text == "!" for token in tokens) > 1:
        return False
    return uses(step, "factorial") and step.args[0].op != "factorial"
