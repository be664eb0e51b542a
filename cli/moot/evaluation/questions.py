"""The rows of a questions file, and seeded samples of them."""

import hashlib
import json
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from moot.evaluation.errors import BadAnswer, BadFile
from moot.evaluation.scoring.expected import Expected, expect
from moot.evaluation.tables import column_name, read_records

QUESTION_COLUMNS = ("question", "questions", "query", "prompt", "problem", "input", "q")
ANSWER_COLUMNS = (
    *("answer", "answers", "expected", "expected_answer", "correct_answer", "final_answer"),
    *("target", "gold", "ground_truth", "reference", "solution", "output", "a"),
)
COMMA_NUMBER = re.compile(r"(?<![\d.])(?:\d{1,3}(?:\.\d{3})+(?:,\d+)?|\d+,\d+)(?![\d.])")
TOTAL = re.compile(r"(?:grand |sub-?)?totals?:?|sum:?", re.I)
QUOTED = re.compile(r"""'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)\"""")


@dataclass(frozen=True)
class Layout:
    """What the user says about the file."""

    question_column: str | None = None
    answer_column: str | None = None
    score_as: str | None = None
    decimal: str | None = None
    dates: str | None = None

    def columns(self, names: Collection[str]) -> tuple[str | None, str | None]:
        def find(given: str | None, usual: Sequence[str]) -> str | None:
            return next((name for name in ([column_name(given)] if given else usual) if name in names), None)

        return find(self.question_column, QUESTION_COLUMNS), find(self.answer_column, ANSWER_COLUMNS)


@dataclass(frozen=True)
class Row:
    id: str
    expected: Expected
    fields: dict[str, Any]

    @property
    def question(self) -> str:
        return self.expected.question


def read_rows(path: Path, layout: Layout) -> list[Row]:
    rows = []
    for place, fields, delimiter in read_records(path, lambda names: all(layout.columns(names))):
        if delimiter and _is_total(fields):
            continue
        try:
            rows.append(
                Row(str(fields.get("id") or place).strip(), _expected(fields, layout, delimiter), fields)
            )
        except BadAnswer as error:
            raise BadFile(f"{path}, {place}: {error}") from None
    if not rows:
        raise BadFile(f"{path} holds no questions.")
    return rows


def sample(rows: Sequence[Row], size: int | None, seed: int) -> list[Row]:
    """Shuffled by a hash of each question, so a larger sample or an edited file reuses earlier work."""
    return sorted(rows, key=lambda row: hashlib.sha256(f"{seed}:{row.question}".encode()).digest())[:size]


def _is_total(fields: dict[str, Any]) -> bool:
    """A spreadsheet's last line: the word, and beside it only figures."""
    cells = [cell.strip() for cell in fields.values() if re.search(r"[^\W\d]", cell)]
    return len(cells) == 1 and bool(TOTAL.fullmatch(cells[0]))


def _expected(fields: dict[str, Any], layout: Layout, delimiter: str | None) -> Expected:
    filled = {name: value for name, value in fields.items() if value not in (None, []) and str(value).strip()}
    asked, answered = layout.columns(filled)
    if asked is None or answered is None:
        lacking = "question" if asked is None else "answer"
        raise BadAnswer(
            f"no {lacking} among its fields ({', '.join(filled) or 'all are empty'}). "
            f"Fill it in, or name its column with --{lacking}-column."
        )
    several = answered.endswith("answers")
    answers = [_text(item, answered) for item in _items(filled[answered], several)]
    kind = str(filled.get("score_as", layout.score_as or "")).strip().lower() or None
    if kind != "text":
        answers = [_with_iso_date(_with_point(answer, layout, delimiter), layout) for answer in answers]
    return expect(_text(filled[asked], asked), answers, kind, any_of=several)


def _with_point(answer: str, layout: Layout, delimiter: str | None) -> str:
    if layout.decimal == "comma":
        return COMMA_NUMBER.sub(lambda number: number[0].replace(".", "").replace(",", "."), answer)
    # Spreadsheets use semicolons where the decimal mark is a comma.
    if (
        layout.decimal is None
        and delimiter == ";"
        and re.fullmatch(r"\D{0,3}[1-9]\d{0,2}[.,]\d{3}\D*", answer)
    ):
        raise BadAnswer(
            f"the answer {answer!r} could be whole or not. Pass --decimal point or --decimal comma."
        )
    return answer


def _with_iso_date(answer: str, layout: Layout) -> str:
    if re.fullmatch(r"\d{1,2}/\d{1,2}/\d\d", answer):
        raise BadAnswer(f"the date {answer!r} has no century. Write it as YYYY-MM-DD.")
    order = {"dmy": r"\3-\2-\1", "mdy": r"\3-\1-\2"}.get(layout.dates or "")
    return re.sub(r"^(\d{1,2})[-/.](\d{1,2})[-/.](\d{4})\b", order, answer) if order else answer


def _items(value: Any, several: bool) -> list[Any]:
    """A table cell holds several answers as `a | b`, or as the list that JSON or pandas wrote."""
    if isinstance(value, list):
        return value
    if isinstance(value, str) and re.fullmatch(r"""\[\s*['"].*['"]\s*\]""", value.strip(), re.S):
        try:
            return list(json.loads(value, parse_float=str, parse_int=str))
        except json.JSONDecodeError, RecursionError:
            return [re.sub(r"\\(.)", r"\1", single or double) for single, double in QUOTED.findall(value)]
    if isinstance(value, str) and several:
        return re.split(r"[|,]" if re.fullmatch(r"\[[-\d., ]+\]", value) else r"\|", value.strip("[] "))
    return [value]


def _text(value: Any, column: str) -> str:
    if not isinstance(value, str | bool):
        raise BadAnswer(f"{column!r} must hold text or a number, not {json.dumps(value)[:40]}.")
    if re.search(r"[\ud800-\udfff]", text := str(value).strip()):
        raise BadAnswer(f"{column!r} holds half of a Unicode surrogate pair.")
    return text
