"""What code can settle about a claim, before any model is asked."""

import ast
import calendar
import operator
import re
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction

from moot_contracts.values import Source
from moot_runtime.reading.passages import sentences
from moot_runtime.text.citations import cited, uncited
from moot_runtime.text.equations import equations_in
from moot_runtime.text.words import FUNCTION_WORDS, mentions, names, share, stem, terms, words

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
_OF_SOMETHING = re.compile(r"The(?: [a-z]+){1,3} of [A-Z]")
_DENIAL = re.compile(r"\b(?:not|never)\b|n't")
_NO_NAME = FUNCTION_WORDS - {"may"}
_SHORT_ANSWER = 8
_MANY_NEW_TERMS = 4
_VERBS = frozenset({"is", "are", "was", "were"})
_TOKEN = re.compile(r"(?<!\w)-(?=\d)|[$€£%]|\w+")
_ISO_MONTH = re.compile(r"\b\d{4}-(0[1-9]|1[0-2])-\d\d")
_OF_A_PLACE = re.compile(r"(?:ch|ish|an|ese|ic|i)$")
_NOT_ASSERTED = re.compile(
    r"\b(?:not|false|wrong|incorrect|binary|base|mod|modulo|hex\w*|octal)\b|n't", re.IGNORECASE
)
_DENIALS = frozenset({"no", "not", "never", "t", "neither", "nor", "without", "cannot"})


def wrong_arithmetic(claim: str) -> str | None:
    """Rounding is allowed for. A calculation that can be read in two ways is passed over."""
    if len(claim) > 10 * _LONGEST_CALCULATION or _NOT_ASSERTED.search(claim):
        return None
    for equation in equations_in(uncited(claim)):
        if equation.mixes_units or len(equation.arithmetic) > _LONGEST_CALCULATION:
            continue
        written = equation.stated.replace(",", "").rstrip("%")
        try:
            value, stated = _value(ast.parse(equation.arithmetic, mode="eval").body), Fraction(written)
        except SyntaxError, ValueError, ZeroDivisionError:
            continue
        last_place = Fraction(1, 10 ** min(len(written.partition(".")[2]), 12))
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


def false_citation(claim: str, sources: Mapping[int, Source]) -> str | None:
    return next((f"There is no source [{number}]." for number in cited(claim) if number not in sources), None)


def absent_names(claim: str, known: str) -> list[str]:
    """Months count as names. Nothing is said of a claim in another language than its source."""
    known += "".join(f" {calendar.month_name[int(month)]}" for month in _ISO_MONTH.findall(known))
    has = terms(known)
    found = names(claim, opening=len(words(claim)) <= 2)
    plain = terms(claim).difference(*map(terms, found))
    if len(plain) > 2 and not share(plain, has) and not FUNCTION_WORDS & set(words(claim)):
        return []
    roots = {word[:_SAME_ROOT] for word in words(known)}
    initials = "".join(word[0] for word in words(known) if word not in FUNCTION_WORDS)
    short_forms = [set(words(name)) for name in (*names(known), *re.findall(r"\b[A-Z]{2,}\b", known))]
    capitalised = set().union(*short_forms) - FUNCTION_WORDS

    def present(word: str) -> bool:
        """Mon backs Monday, and France may back French."""
        akin = any(
            word.startswith(other) if len(other) == 3 else _OF_A_PLACE.search(word) and word[:2] == other[:2]
            for other in capitalised
        )
        return stem(word) in has or word[:_SAME_ROOT] in roots or akin

    def absent(name: str) -> bool:
        acronyms = words(" ".join(word for word in name.split() if word.isupper()))
        parts = [w for w in words(name) if w not in _NO_NAME and len(w) > 1 and not w[0].isdigit()]
        parts = [word for word in parts if not (word in acronyms and word in initials)]
        # A source may give a surname alone, or initials.
        forms = {*words(name), "".join(word[0] for word in parts)}
        return not (all(map(present, parts)) or any(short <= forms for short in short_forms))

    return list(filter(absent, found))


def unbacked_names(claim: str, known: str, passages: Sequence[Source]) -> list[str]:
    """The absent names, but for those that a true claim may need and its source may lack."""
    absent = absent_names(claim, known)
    if denial := _DENIAL.search(claim):  # "It is not in Spain" follows from "It is in Peru"
        absent = [name for name in absent if name not in claim[denial.end() :]]
    if not absent or (_UNNAMED.match(claim) and not _OF_SOMETHING.match(claim)):
        return absent
    # A passage from the middle of a text says "he" or "the film", where the claim must give a name.
    untitled = [each.text for each in passages if not terms(each.title) & terms(claim)]
    opens_the_claim = claim.removeprefix("The ").startswith(absent[0])
    rivals = [name for text in untitled for name in names(text, opening=False) if text.startswith(name)]
    if any(map(_UNNAMED.match, untitled)) or (
        untitled and opens_the_claim and all(mentions(claim, rival.split()[-1]) for rival in rivals)
    ):
        title = re.search(re.escape(absent[0]) + r"(?: [a-z]{2,3}(?: [A-Z]\w*)+)?", claim)
        return [name for name in absent[1:] if not (title and name in title[0])]
    return absent


def quoted(claim: str, passages: Sequence[Source]) -> bool:
    """The claim is a sentence of a source, or a bare name or figure from one that denies nothing."""
    said = _tokens(claim)
    if not terms(claim):
        return False
    plain = [word for word in re.findall(r"\b[a-z]+", claim) if word not in FUNCTION_WORDS]
    bare = len(plain) <= any(map(str.isdigit, claim)) and not _VERBS & set(said)
    for source in passages:
        stated = [_tokens(sentence) for sentence in sentences(source.text)]
        if said in (*stated, _tokens(source.title), _tokens(source.title) + next(iter(stated), [])):
            return True
        if bare and any(_within(said, each) and not _DENIALS & {*each} - {*said} for each in stated):
            return True
    return False


def is_a_phrase_of(claim: str, evidence: str) -> bool:
    """A few of the source's own words, which a judge cannot weigh as a statement."""
    said = words(claim)
    return (
        len(said) <= _SHORT_ANSWER
        and not _VERBS & set(said)
        and set(said) - FUNCTION_WORDS <= set(words(evidence))
    )


def goes_beyond(claim: str, known: str) -> bool:
    """Much of it is in no source. A small judge says Yes to a statement whose first half is true."""
    new = terms(claim).difference(terms(known), *map(terms, names(claim, opening=False)))
    return len(new) >= _MANY_NEW_TERMS and share(terms(claim), new) >= 0.4


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(text.casefold())


def _within(part: list[str], whole: list[str]) -> bool:
    return f" {' '.join(part)} " in f" {' '.join(whole)} "
