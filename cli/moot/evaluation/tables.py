"""Reads records from JSONL, a JSON array, CSV or TSV."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from moot.evaluation.errors import BadFile

MAX_BYTES = 256 * 2**20
DELIMITERS = ",;\t|"
HEADER_WITHIN = 30
GAP = re.compile(r"(?:[\s,\ufeff\x1a]+|(?:#|//).*)*")


class Record(NamedTuple):
    place: str
    fields: dict[str, Any]
    delimiter: str | None = None


def column_name(written: str) -> str:
    return re.sub(r"[\s_-]+", "_", written.strip().casefold())


def read_records(path: Path, is_header: Callable[[Sequence[str]], bool]) -> list[Record]:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise BadFile(f"{path} is larger than {MAX_BYTES >> 20} MB. Cut a sample from it.")
        text = path.read_text("utf-8-sig")
    except UnicodeError:
        raise BadFile(f"{path} is not UTF-8 text. Save it as JSONL or as 'CSV UTF-8'.") from None
    except OSError as error:
        raise BadFile(f"Cannot read {path}: {error.strerror}.") from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise BadFile(f"{path}, line {line} holds a NUL character. Save it as JSONL or as 'CSV UTF-8'.")
    if text.lstrip().startswith("```"):  # Pasted from a chat.
        text = re.sub(r"```\w*", "", text, count=1).rstrip().removesuffix("```")
    if path.suffix.lower() not in (".csv", ".tsv") and text.startswith(("{", "["), _skip(text, 0)):
        return list(_json_records(path, text))
    return _table_records(path, text, is_header)


def _skip(text: str, position: int) -> int:
    gap = GAP.match(text, position)
    return gap.end() if gap else position


def _json_records(path: Path, text: str) -> Iterator[Record]:
    # Numbers stay as written: a float would lose the digits of a long answer.
    decoder = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=lambda _: None, strict=False)
    line, counted, position = 1, 0, 0
    while (position := _skip(text, position)) < len(text):
        line, counted = line + text.count("\n", counted, position), position
        try:
            value, position = decoder.raw_decode(text, position)
        except json.JSONDecodeError as error:
            raise BadFile(f"{path}, line {error.lineno}: not valid JSON ({error.msg}).") from None
        except RecursionError:
            raise BadFile(f"{path}, line {line}: the JSON is nested too deeply.") from None
        for number, item in enumerate(value if isinstance(value, list) else [value], 1):
            place = f"item {number}" if isinstance(value, list) else f"line {line}"
            if not isinstance(item, dict):
                raise BadFile(f"{path}, {place}: expected an object with a question and an answer.")
            yield Record(place, {column_name(name): field for name, field in item.items()})


def _table_records(path: Path, text: str, is_header: Callable[[Sequence[str]], bool]) -> list[Record]:
    lines = io.StringIO(text).readlines()
    # The header is the first line that names our columns, which also settles the delimiter.
    for start, line in enumerate(lines[:HEADER_WITHIN]):
        for delimiter in DELIMITERS:
            cells = next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True), [])
            if is_header(names := [column_name(cell) for cell in cells]):
                return list(_below_header(path, lines, start, delimiter, names))
    if not text.strip():
        return []
    raise BadFile(
        f"{path} has no header line with a question column and an answer column; it begins "
        f"{text.strip()[:60]!r}. Add one, or name yours with --question-column and --answer-column."
    )


def _is_quoted_tsv(lines: list[str]) -> bool:
    """Most TSV is written without quoting, and there a field may begin with a quotation."""
    try:
        list(csv.reader(lines, delimiter="\t", skipinitialspace=True, strict=True))
    except csv.Error:
        return False
    return True


def _below_header(
    path: Path, lines: list[str], start: int, delimiter: str, names: list[str]
) -> Iterator[Record]:
    if twice := next((name for name in names if name and names.count(name) > 1), None):
        raise BadFile(f"{path}, line {start + 1}: two columns are named {twice!r}.")
    body = [line.rstrip(" \n\x1a") + "\n" for line in lines[start + 1 :]]
    unquoted = delimiter == "\t" and not _is_quoted_tsv(body)
    reader = csv.reader(
        body,
        delimiter=delimiter,
        quoting=csv.QUOTE_NONE if unquoted else csv.QUOTE_MINIMAL,
        skipinitialspace=True,
        strict=True,
    )
    place = f"line {start + 2}"
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells[len(names) :]):
                raise BadFile(
                    f"{path}, {place}: {len(cells)} fields under {len(names)} columns. "
                    f"Put double quotes around a field that holds {delimiter!r}."
                )
            if any(cell.strip() for cell in cells) and [column_name(cell) for cell in cells] != names:
                yield Record(place, dict(zip(names, cells, strict=False)), delimiter)
            place = f"line {start + 2 + reader.line_num}"
    except csv.Error as error:
        raise BadFile(f"{path}, {place}: not valid CSV ({error}). Check its quotation marks.") from None
