"""Reads records from JSONL, a JSON array, CSV or TSV."""

import io
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from moot.evaluation.errors import BadFile
from moot_runtime.reading import tables
from moot_runtime.reading.tables import column_name

__all__ = ["Record", "column_name", "read_records"]

MAX_BYTES = 256 * 2**20


class Record(NamedTuple):
    place: str
    fields: dict[str, Any]
    delimiter: str | None = None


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
    text = tables.unfenced(text)
    try:
        if tables.is_json(path.name, text):
            return list(_json_records(path, text))
        return _table_records(path, text, is_header)
    except tables.BadTable as error:
        raise BadFile(str(error)) from None


def _json_records(path: Path, text: str) -> Iterator[Record]:
    for line, value in tables.json_values(str(path), text):
        for number, item in enumerate(value if isinstance(value, list) else [value], 1):
            place = f"item {number}" if isinstance(value, list) else f"line {line}"
            if not isinstance(item, dict):
                raise BadFile(f"{path}, {place}: expected an object with a question and an answer.")
            yield Record(place, {column_name(name): field for name, field in item.items()})


def _table_records(path: Path, text: str, is_header: Callable[[Sequence[str]], bool]) -> list[Record]:
    lines = io.StringIO(text).readlines()
    if header := tables.find_header(lines, is_header):
        return [
            Record(f"line {line}", dict(zip(header.names, cells, strict=False)), header.delimiter)
            for line, cells in tables.rows(str(path), lines, header)
        ]
    if not text.strip():
        return []
    raise BadFile(
        f"{path} has no header line with a question column and an answer column; it begins "
        f"{text.strip()[:60]!r}. Add one, or name yours with --question-column and --answer-column."
    )
