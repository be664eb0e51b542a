"""Works out what kind of answer a row expects."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from moot.evaluation.errors import BadAnswer
from moot.evaluation.scoring.moments import whole_moment
from moot.evaluation.scoring.numerals import Numeral, numerals
from moot.evaluation.scoring.plain import plain
from moot.evaluation.scoring.ranges import is_inequality, ranges
from moot.evaluation.scoring.words import TRUTH, tokens

KINDS = ("number", "digits", "expression", "set", "list", "range", "boolean", "datetime", "text")
LONGEST_ANSWER = 10_000

NAME = re.compile(r"([a-zA-Z])(?:_?\d)? ?= ?")
UNIT = re.compile(r"(?: ?(?:[a-z°/]+|°?[A-Z]{1,3}|[kM][A-Za-z]{1,2}))?(?: [a-z]+)?")
FUNCTION = r"a?(?:sin|cos|tan)h?|arc(?:sin|cos|tan)|sec|csc|cot|sqrt|exp|log|ln|abs|Abs|pi|oo"
IN_A_BASE = re.compile(r"\bbase[ -]\d|\bhex(?:adecimal)?\b|\boctal\b|\b(?:in|to) binary\b", re.I)
IN_ORDER = re.compile(r"\b(?:sort|order(?! to\b)|arrange|rank|ascending|descending|sequence)\b", re.I)


@dataclass(frozen=True)
class Answer:
    kind: str
    text: str
    items: tuple[str, ...] = ()


@dataclass(frozen=True)
class Expected:
    question: str
    answers: tuple[Answer, ...]
    """Any one of them will do."""


def expect(question: str, answers: Sequence[str], kind: str | None = None, any_of: bool = False) -> Expected:
    if kind is not None and kind not in KINDS:
        raise BadAnswer(f"cannot score as {kind!r}; the kinds are {', '.join(KINDS)}.")
    # GSM8K keeps its working in the answer, before "####".
    texts = [answer.rpartition("\n#### ")[2] for answer in answers]
    if max(map(len, texts), default=0) > LONGEST_ANSWER:
        raise BadAnswer(f"the answer is longer than {LONGEST_ANSWER} characters.")
    texts = [text for text in (plain(text).removesuffix(".") for text in texts) if text]
    if not texts:
        raise BadAnswer("the answer is empty.")
    if len(texts) > 1 and (kind in ("set", "list") or not any_of):
        ordered = kind == "list" or (kind is None and IN_ORDER.search(question))
        return Expected(question, (Answer("list" if ordered else "set", ", ".join(texts), tuple(texts)),))
    return Expected(question, tuple(_answer(text, question, kind) for text in texts))


def quantity(text: str) -> Numeral | None:
    """The number, if the text is one, with at most a name before it and a unit after."""
    found = numerals(text)
    if len(found) != 1 or not (found[0].start == 0 or NAME.fullmatch(text[: found[0].start])):
        return None
    unit = text[found[0].end :]
    is_algebra = re.fullmatch(rf"[a-z]| ?(?:{FUNCTION}|[xyz])", unit)
    return found[0] if UNIT.fullmatch(unit) and not is_algebra else None


def is_expression(text: str) -> bool:
    letters = re.sub(FUNCTION, "f", re.sub(r"^[a-zA-Z]'*(?:\([a-z]\))? ?= ?", "", text))
    return bool(
        re.fullmatch(r"[\w\s+\-*/^().√π!]+", letters)
        and not re.search(r"[^\W\dπ]{3}|\d\.\d+\.|\d\d-\d\d", letters)
        and re.search(r"[*^√π]|[\w)] ?[-+/] ?[\w(]|f\(|^-?\d+[a-z]$|^-[a-z]$", letters)
        and re.search(r"[a-z*^√π]", letters)
    )


def split_items(text: str) -> list[str]:
    """Splits at commas, semicolons and "and", but not inside a number such as 1,200."""
    if re.fullmatch(r"[\[({].*[,;].*[\])}]", text, re.S):
        text = re.sub(r"[\[\]{}]", "", text[1:-1])
    comma = r", " if ", " in text else r","
    return [
        item.strip() for item in re.split(rf"(?:{comma}|;|\n| and | & )(?: ?and )?", text) if item.strip()
    ]


def _answer(text: str, question: str, kind: str | None) -> Answer:
    kind = kind or _kind(text, question)
    moment = whole_moment(text) if kind == "datetime" else None
    readable = {
        "number": quantity(text),
        "boolean": text.lower() in TRUTH,
        "range": ranges(text),
        "datetime": moment,
        "text": tokens(text),
    }
    if not readable.get(kind, True):
        raise BadAnswer(f"the answer {text[:60]!r} cannot be scored as {kind}.")
    if moment and len(moment.days) > 1:
        raise BadAnswer(f"the date {text!r} could have its day or its month first. Pass --dates dmy or mdy.")
    return Answer(kind, text, tuple(_items(text)) if kind in ("set", "list") else ())


def _items(text: str) -> list[str]:
    return split_items(re.sub(r"(?<=[\d)]) or ", ", ", text))


def _kind(text: str, question: str) -> str:
    if text.lower() in TRUTH:
        return "boolean"
    if IN_A_BASE.search(question) and re.fullmatch(r"-?(?:[0-9a-f]+|\w*\d\w*)", text, re.I):
        return "digits"
    if is_inequality(text):
        return "range"
    if whole_moment(text):
        return "datetime"
    if quantity(text):
        return "number"
    if re.fullmatch(r"-?\d+(?:\.\d{3})*,\d+ ?%?", text):
        raise BadAnswer(
            f"the answer {text!r} could be one number or two. "
            "Pass --decimal comma, or put a space after the comma of a list."
        )
    if re.fullmatch(r"\([\d.]*\d(?:,\d{3})*(?:\.\d+)?\)|[\d.,]+-|#(?:N/A|DIV/0!|[A-Z]+[!?])", text):
        raise BadAnswer(
            f"the answer {text!r} looks like a spreadsheet's error or negative. "
            "Write the plain value, or set score_as to text."
        )
    items = _items(text)
    if len(items) > 1 and all(quantity(item) or is_expression(item) for item in items):
        return "list" if text.startswith(("(", "[[")) or IN_ORDER.search(question) else "set"
    if "," in text and IN_ORDER.search(question):
        return "list"
    return "expression" if is_expression(text) else "text"
