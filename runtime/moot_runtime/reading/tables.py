"""Rows of CSV or TSV and values of JSON Lines, each with its place, for whatever reads a user's table."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from moot_runtime.errors import MootError

DELIMITERS = ",;\t|"
HEADER_WITHIN = 30
_GAP = re.compile(r"(?:[\s,\ufeff\x1a]+|(?:#|//).*)*")


class BadTable(MootError):
    code = "bad_file"


class Header(NamedTuple):
    line: int
    """Counted from 1."""
    delimiter: str
    names: list[str]


def column_name(written: str) -> str:
    return re.sub(r"[\s_-]+", "_", written.strip().casefold())


def unfenced(text: str) -> str:
    """Without the code fence that it has when pasted from a chat."""
    if not text.lstrip().startswith("```"):
        return text
    return re.sub(r"```\w*", "", text, count=1).rstrip().removesuffix("```")


def is_json(file: str, text: str) -> bool:
    return not file.lower().endswith((".csv", ".tsv")) and text.startswith(("{", "["), _skip(text, 0))


def json_values(file: str, text: str) -> Iterator[tuple[int, Any]]:
    """Each value with the line that it starts on."""
    # Numbers stay as written: a float would lose the digits of a long one.
    decoder = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=lambda _: None, strict=False)
    line, counted, position = 1, 0, 0
    while (position := _skip(text, position)) < len(text):
        line, counted = line + text.count("\n", counted, position), position
        try:
            value, position = decoder.raw_decode(text, position)
        except json.JSONDecodeError as error:
            raise BadTable(f"{file}, line {error.lineno}: not valid JSON ({error.msg}).") from None
        except RecursionError:
            raise BadTable(f"{file}, line {line}: the JSON is nested too deeply.") from None
        yield line, value


def lines_of(text: str) -> list[str]:
    return io.StringIO(text, newline=None).readlines()


def filled(cells: Sequence[str]) -> list[str]:
    """Trimmed, and without the empty cells at the end."""
    kept = [cell.strip() for cell in cells]
    while kept and not kept[-1]:
        kept.pop()
    return kept


def cells_of(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True), [])


def find_header(lines: Sequence[str], is_header: Callable[[Sequence[str]], bool]) -> Header | None:
    """The first line that names the wanted columns, which also settles the delimiter."""
    for number, line in enumerate(lines[:HEADER_WITHIN], 1):
        for delimiter in DELIMITERS:
            if is_header(names := [column_name(cell) for cell in cells_of(line, delimiter)]):
                return Header(number, delimiter, names)
    return None


def rows(
    file: str, lines: Sequence[str], header: Header, *, unique: bool = True
) -> Iterator[tuple[int, list[str]]]:
    """The filled rows below a header, each with the line that it starts on. With no names, of any width."""
    start, delimiter, names = header
    if unique and (twice := next((name for name in names if name and names.count(name) > 1), None)):
        raise BadTable(f"{file}, line {start}: two columns are named {twice!r}.")
    body = [line.rstrip(" \n\x1a") + "\n" for line in lines[start:]]
    unquoted = delimiter == "\t" and not _is_quoted_tsv(body)
    reader = csv.reader(
        body,
        delimiter=delimiter,
        quoting=csv.QUOTE_NONE if unquoted else csv.QUOTE_MINIMAL,
        skipinitialspace=True,
        strict=True,
    )
    line = start + 1
    try:
        for cells in reader:
            if names and any(cell.strip() for cell in cells[len(names) :]):
                raise BadTable(
                    f"{file}, line {line}: {len(cells)} fields under {len(names)} columns. "
                    f"Put double quotes around a field that holds {delimiter!r}."
                )
            if any(cell.strip() for cell in cells) and not _repeats(cells, names):
                yield line, cells
            line = start + 1 + reader.line_num
    except csv.Error as error:
        raise BadTable(f"{file}, line {line}: not valid CSV ({error}). Check its quotation marks.") from None


def _repeats(cells: Sequence[str], names: Sequence[str]) -> bool:
    return len(cells) == len(names) and all(column_name(c) == n for c, n in zip(cells, names, strict=True))


def _skip(text: str, position: int) -> int:
    gap = _GAP.match(text, position)
    return gap.end() if gap else position


def _is_quoted_tsv(lines: list[str]) -> bool:
    """Most TSV is written without quoting, and there a field may begin with a quotation."""
    try:
        for _ in csv.reader(lines, delimiter="\t", skipinitialspace=True, strict=True):
            pass
    except csv.Error:
        return False
    return True
