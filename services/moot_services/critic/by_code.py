"""What code can settle about a claim, before any model is asked."""

import ast
import operator
import re
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import combinations

from moot_contracts.values import Source
from moot_runtime.citations import cited, uncited
from moot_runtime.equations import equations_in
from moot_runtime.figures import numbers_in
from moot_runtime.reading.passages import sentences
from moot_runtime.words import FUNCTION_WORDS, names, share, stem, terms, words

_OPERATIONS: dict[type[ast.operator], Callable[[Fraction, Fraction], Fraction]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
_LONGEST_CALCULATION = 300
_SAME_ROOT = 5
"""Letters that a name must share with a word of the source, so that Pakistan backs Pakistani."""
_UNNAMED = re.compile(r"(?:He|She|It|They|His|Her|Its|Their|Th(?:e|is|ese) [a-z]+)\b")
_NO_NAME = FUNCTION_WORDS - {"may"}
_SHORT_ANSWER = 8
_DENIALS = frozenset({"no", "not", "never", "t", "neither", "nor", "without", "cannot"})
_COMPARING = re.compile(
    r"\b(?:than|more|fewer|less|total|together|combined|difference|aged?|years|older|younger|later|earlier)\b"
)
_COUNTS = "zero one two three four five six seven eight nine ten eleven twelve"
_VALUES = {word: Decimal(value) for value, word in enumerate(_COUNTS.split())}


def wrong_arithmetic(claim: str) -> str | None:
    """Rounding is allowed for. A calculation that can be read in two ways is passed over."""
    for equation in equations_in(uncited(claim)) if len(claim) < 10 * _LONGEST_CALCULATION else ():
        if equation.mixes_units or len(equation.arithmetic) > _LONGEST_CALCULATION:
            continue
        written = equation.stated.replace(",", "").rstrip("%")
        try:
            value, stated = _value(ast.parse(equation.arithmetic, mode="eval").body), Fraction(written)
        except (SyntaxError, ValueError, ZeroDivisionError):
            continue
        last_place = Fraction(1, 10 ** len(written.partition(".")[2]))
        if all(abs(value * scale - stated) >= last_place for scale in (1, 100)[: 1 + equation.in_hundredths]):
            return f"{equation.arithmetic} is {float(value):.12g}, not {equation.stated}."
    return None


def _value(node: ast.expr) -> Fraction:
    match node:
        case ast.Constant(value=int() | float()):
            return Fraction(str(node.value))
        case ast.UnaryOp(op=ast.USub()):
            return -_value(node.operand)
        case ast.BinOp() if type(node.op) in _OPERATIONS:
            return _OPERATIONS[type(node.op)](_value(node.left), _value(node.right))
    raise ValueError(node)


def calculated(claim: str) -> set[Decimal]:
    return {number for equation in equations_in(claim) for number in numbers_in(equation.stated)}


def false_citation(claim: str, sources: Mapping[int, Source]) -> str | None:
    return next((f"There is no source [{number}]." for number in cited(claim) if number not in sources), None)


def absent_figures(claim: str, known: str) -> list[Decimal]:
    """Dates count as their numbers."""
    spelt = {_VALUES[word] for word in words(known) if word in _VALUES}
    stated = {abs(number) for number in numbers_in(uncited(claim)) - calculated(claim)}
    return sorted(stated - set(map(abs, numbers_in(known))) - spelt)


def could_be_derived(figure: Decimal, claim: str, known: str) -> bool:
    """An age or a difference is in no source, and may yet be right."""
    numbers = sorted(numbers_in(known))[:60]
    return bool(_COMPARING.search(claim)) and any(
        figure in (b - a, a + b) for a, b in combinations(numbers, 2)
    )


def absent_names(claim: str, known: str) -> list[str]:
    """Months count as names. Nothing is said of a claim in another language than its source."""
    bare, has = uncited(claim), terms(known)
    found = names(bare, opening=len(words(bare)) <= 2)
    plain = terms(bare).difference(*map(terms, found))
    if len(plain) > 2 and not share(plain, has) and not FUNCTION_WORDS & set(words(bare)):
        return []
    roots = {word[:_SAME_ROOT] for word in words(known)}
    initials = "".join(word[0] for word in words(known) if word not in FUNCTION_WORDS)
    short_forms = [set(words(name)) for name in names(known)]

    def absent(name: str) -> bool:
        acronyms = words(" ".join(word for word in name.split() if word.isupper()))
        parts = [w for w in words(name) if w not in _NO_NAME and len(w) > 1 and not w[0].isdigit()]
        parts = [word for word in parts if not (word in acronyms and word in initials)]
        lacking = any(stem(word) not in has and word[:_SAME_ROOT] not in roots for word in parts)
        # A source may give a surname alone.
        return lacking and not any(short <= set(words(name)) for short in short_forms)

    return list(filter(absent, found))


def names_the_subject(claim: str, passages: Sequence[Source]) -> bool:
    """A passage from the middle of a text may say "he" or "the film", where the claim must give a name."""
    said = terms(claim)
    unnamed = any(_UNNAMED.match(each.text) and not terms(each.title) & said for each in passages)
    return unnamed and not _UNNAMED.match(claim)


def quoted(claim: str, passages: Sequence[Source]) -> bool:
    """The claim is a sentence of a source, or a few words cut out of one that denies nothing."""
    said = words(uncited(claim))
    if not terms(uncited(claim)):
        return False
    for source in passages:
        stated = [words(sentence) for sentence in sentences(source.text)]
        if said in (*stated, words(source.title), words(source.title) + next(iter(stated), [])):
            return True
        fragment = len(said) <= _SHORT_ANSWER and not {"is", "are", "was", "were"} & set(said)
        for sentence in stated if fragment else ():
            if f" {' '.join(said)} " in f" {' '.join(sentence)} " and not _DENIALS & {*sentence} - {*said}:
                return True
    return False
