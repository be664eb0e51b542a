"""Picks the formula that a passage gives, and checks that it is in the form asked for."""

import re

from moot.evaluation.scoring.expected import FUNCTION

SHORT_WORD = "(?i:is|of|to|we|so|by|or|in|as|at|it|be|if|on|an)"
PROSE = re.compile(
    rf"(?<![a-zA-Z])(?!(?:{FUNCTION})(?![a-zA-Z]))"
    rf"(?:[a-zA-Z]{{3,}}|{SHORT_WORD})(?![a-zA-Z])|[=≈:;,]|\.(?!\d)"
)
INTEGRAL = re.compile(r"integra|antideriv|∫|\\int", re.I)
CONSTANT = re.compile(r" ?\+ ?(?:C|constant)\b")


def pick_expression(passage: str, question: str) -> str | None:
    """Empty when the passage offers a choice of formulas."""
    text = re.split(r", (?:where|which)\b| ≈", passage)[0]
    text = re.sub(r"(?<=\)) ?= ?0\.?$", "", text)
    if INTEGRAL.search(question):
        text = CONSTANT.sub("", text)
    asserted: list[str] = []
    others: list[str] = []
    start, joint = 0, ""
    for prose in [*PROSE.finditer(text), None]:
        piece = text[start : prose.start() if prose else None].strip()
        if re.search(r"[\d*^+/√π(]|[-|]\w", piece) or (re.fullmatch("[a-z]", piece) and joint in ("=", "is")):
            if joint in ("or", ",", ";") and (asserted or others) and not (prose and prose[0] in ("=", "is")):
                return ""
            (asserted if joint in ("=", "is", ":", "equals") else others).append(piece)
        if prose:
            start, joint = prose.end(), prose[0]
    if re.search(r"\bor\b", text) and len(asserted) > 1:
        return ""
    return next(reversed(asserted or others), None)


def with_products(passage: str, expected: str) -> str:
    """Spells 6xy as 6x*y when x and y are the answer's variables, so that it is not taken for a word."""
    variables = set(re.findall(r"(?<![a-zA-Z])[a-zA-Z](?![a-zA-Z])", expected))

    def product(run: re.Match[str]) -> str:
        coefficient, letters, power = run.groups()
        is_word = re.fullmatch(f"{SHORT_WORD}|{FUNCTION}", letters) and not (coefficient or power)
        fits = len(variables & set(letters)) == len(letters)
        return coefficient + "*".join(letters) + power if fits and not is_word else run[0]

    return re.sub(r"(\d?)([a-zA-Z]{2,})(\^?)", product, passage)


def compact(formula: str) -> str:
    return re.sub(r"[\s*]", "", formula.replace("**", "^"))


def does_the_work(given: str, expected: str, question: str) -> bool:
    """The question's own formula is equivalent to its expansion and to its factors, yet answers nothing."""
    if not (task := re.search(r"\b(expand|factor|simplif|collect)", question, re.I)):
        return True
    if task[1].lower() == "factor":
        return _bracketed_sums(given) >= _bracketed_sums(expected)
    if task[1].lower() == "expand" and _bracketed_sums(given) > _bracketed_sums(expected):
        return False
    return compact(given) != compact(pick_expression(question.rstrip("?"), "") or "")


def _bracketed_sums(formula: str) -> int:
    return len(re.findall(r"\([^()]*?[\w)] ?[-+][^()]*\)", formula))
