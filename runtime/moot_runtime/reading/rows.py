"""An ordinary table as a document: each row by itself, with the names of its columns."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise, zip_longest
from typing import NamedTuple

from moot_runtime.reading import tables
from moot_runtime.reading.formats import Document, UnreadableFile
from moot_runtime.reading.passages import LENGTH
from moot_runtime.reading.tables import Header
from moot_runtime.reading.text import document, one_line

MOST_ROWS = 100_000

_SAMPLE = 500
_LABEL_LENGTH = 150
_UNIT_LENGTH = 12
_ONE_COLUMN = "\x1f"
_STATED_DELIMITER = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
_YEAR = re.compile(r"(?:19|20)\d\d")
_DATE = re.compile(r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}")


class Layout(NamedTuple):
    line: int
    """Of the header, or else of the first row. Counted from 1."""
    delimiter: str
    names: list[str]
    """As they are written. Empty if there is no header."""
    sample: list[list[str]]
    """The first rows, without their empty last cells."""


def layout_of(lines: Sequence[str]) -> Layout:
    delimiter = _delimiter(lines)
    table = list(_sample(lines, delimiter))
    filled = [(line, cells) for line, cells in table if cells]
    if not filled:
        raise UnreadableFile("it is empty")
    counts = [_count(cells) for _, cells in filled]
    width = _commonest([count for count in counts if count > 1] or counts)
    gaps = {line for (line, _), (_, below) in pairwise(table) if not below}
    start = next(
        (at for at, (line, cells) in enumerate(filled) if not _is_preamble(cells, width, line in gaps)), 0
    )
    line, first = filled[start]
    below = [cells for _, cells in filled[start + 1 :] if cells != first]
    if _is_like(first, below):
        return Layout(line, delimiter, [], [first, *below])
    return Layout(line, delimiter, first, below)


def layout_under(lines: Sequence[str], header: Header) -> Layout:
    """For a header that is known already."""
    names, *below = (cells for _, cells in _sample(lines[header.line - 1 :], header.delimiter) if cells)
    return Layout(header.line, header.delimiter, names, below)


def read_rows(file: str, lines: Sequence[str], layout: Layout) -> Document:
    """Each row is a page without a number, so no passage holds two. So is what stands above the header."""
    start, delimiter, names, sample = layout
    # A spreadsheet writes a delimiter for a column with no name, so only a stray one is an error.
    unnamed = len(tables.cells_of(lines[start - 1], delimiter)) - len(names)
    columns = [*map(tables.column_name, names), *[""] * unnamed]
    header = Header(start, delimiter, columns) if names else Header(start - 1, delimiter, [])
    found = tables.rows(file, lines, header, unique=False)
    if names and _begins_with_units(sample):
        units = [cell.strip("-–()[] ") for cell in next(found)[1]]
        names = [
            f"{name} ({unit})" if unit else name for name, unit in zip_longest(names, units, fillvalue="")
        ]
    rows = [_row(names, cells) for _, cells in islice(found, MOST_ROWS + 1)]
    if len(rows) > MOST_ROWS:
        raise UnreadableFile(f"it has more than {MOST_ROWS:,} rows; split it into several files")
    above = [line for line in lines[: start - 1] if not _STATED_DELIMITER.fullmatch(line)]
    notes = [_row([], cells).lstrip("# ") for _, cells in _sample(above, delimiter)]
    return document("", [(None, text) for text in ("\n".join(notes), *(rows or [_row([], names)]))])


def _row(names: Sequence[str], cells: Sequence[str]) -> str:
    if len(names) > 2 and not any(cell.strip() for cell in cells[1:]):  # a note, or a group's heading
        names = []
    pairs = [
        (one_line(name).rstrip(":"), one_line(cell)) for name, cell in zip_longest(names, cells, fillvalue="")
    ]
    said = [f"{name}: {cell}" if name else cell for name, cell in pairs if cell]
    # As a heading, "# of seats: 4" would be left out of summaries.
    row = re.sub(r"^(#+) +", r"\1", " | ".join(said))
    # Every passage of a long row gets its heading, which says whose row it is.
    return f"# {said[0][:_LABEL_LENGTH]}\n\n{row}" if len(row) > LENGTH else row


def _sample(lines: Sequence[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(
        (line[:10_000] for line in lines[:_SAMPLE]), delimiter=delimiter, skipinitialspace=True
    )
    line = 1
    try:
        for cells in reader:
            yield line, tables.filled(cells)
            line = reader.line_num + 1
    except csv.Error:  # Reading the rows names the line.
        return


def _delimiter(lines: Sequence[str]) -> str:
    """The one that cuts the most lines alike. A comma loses a tie, since text and numbers hold commas too."""
    if lines and (stated := _STATED_DELIMITER.fullmatch(lines[0])) and stated[1] in tables.DELIMITERS:
        return stated[1]
    scores = {_ONE_COLUMN: 0}
    for delimiter in "\t;|,":
        widths = [len(cells) for _, cells in _sample(lines, delimiter) if cells]
        cut = [width for width in widths if width > 1]
        if cut and (widths[0] > 1 or (len(cut) > 1 and len(cut) * 3 > len(widths))):
            scores[delimiter] = len(cut) + cut.count(_commonest(cut))
    return max(scores, key=scores.__getitem__)


def _commonest(widths: Sequence[int]) -> int:
    counts = Counter(widths)
    return max(counts, key=lambda width: (counts[width], width))


def _count(cells: Sequence[str]) -> int:
    return sum(map(bool, cells))


def _is_preamble(cells: Sequence[str], width: int, before_a_gap: bool) -> bool:
    """A title, a comment or "Exported,2024-05-01". A header may leave its first column unnamed."""
    if _STATED_DELIMITER.match(cells[0]) or (cells[0].startswith("# ") and len(cells) != width):
        return True
    count = _count(cells) + (not cells[0] and len(cells) == width)
    if count >= width:
        return False
    return count * 2 <= width or before_a_gap or cells[0].endswith(":") or any(map(_kind, cells))


def _is_like(first: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Whether the first line is a row like those below. Years over amounts are names; amounts are not."""
    alike = unlike = 0
    for at, cell in enumerate(first):
        column = [row[at] for row in below if at < len(row) and row[at]]
        if cell and column:
            usual, kind = Counter(map(_kind, column)).most_common(1)[0][0], _kind(cell)
            unlike += bool(usual) and kind != usual
            alike += kind == usual and bool(kind or cell in column)
    return alike > 0 and not unlike


def _begins_with_units(rows: Sequence[Sequence[str]]) -> bool:
    """As `,EUR,kg` under `Item,Price,Weight`: no first cell, and short words over numbers only."""
    if len(rows) < 2 or rows[0][0]:
        return False
    return all(
        len(cell) <= _UNIT_LENGTH and not _kind(cell) and at < len(rows[1]) and _kind(rows[1][at])
        for at, cell in enumerate(rows[0])
        if cell
    )


def _kind(cell: str) -> str:
    """Empty for words."""
    if _YEAR.fullmatch(cell):
        return "year"
    if _DATE.match(cell):
        return "date"
    if re.fullmatch(r"\S+@\S+\.\w+", cell):
        return "address"
    return "number" if re.fullmatch(r"\W*\d[\d\W]*", cell) else ""
