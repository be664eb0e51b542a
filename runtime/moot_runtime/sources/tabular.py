"""Decides whether a file of rows holds facts for the graph or is a table to search, and reads it so."""

from collections.abc import Sequence
from typing import NamedTuple

from moot_runtime.graph import files, headless
from moot_runtime.graph.facts import Fact
from moot_runtime.reading import tables
from moot_runtime.reading.formats import Document, UnreadableFile
from moot_runtime.reading.rows import Layout, layout_of, layout_under, read_rows
from moot_runtime.reading.tables import BadTable, Header

_PARTS = ({"subject"}, {"relation", "predicate"}, {"object"})
_FOR_FACTS = "For facts, name its columns subject, relation and object in a header line."


class Contents(NamedTuple):
    facts: list[Fact]
    document: Document | None = None


def read(data: bytes, name: str) -> Contents:
    """Takes seconds for a large file, so call it off the event loop."""
    text = files.text_of(data, name)
    if tables.is_json(name, text) or name.lower().endswith(files.JSON_SUFFIXES):
        return Contents(files.facts_in(text, name))
    lines = tables.lines_of(text)
    header = files.named_header(lines)
    if header and _is_a_row(lines, header):
        return Contents([], read_rows(name, lines, layout_of(lines)))
    if files.is_meant_for_facts(lines, header) if header else headless.holds_facts(lines):
        return Contents(files.facts_in(text, name))
    if header:
        return _as_both(text, name, lines, header)
    layout = layout_of(lines)
    if doubt := _doubt(layout):
        place = f"{name}, line {layout.line} ({lines[layout.line - 1].strip()[:60]!r})"
        raise BadTable(f"{place}: this may be facts or an ordinary table, since {doubt}")
    return Contents([], read_rows(name, lines, layout))


def _is_a_row(lines: Sequence[str], header: Header) -> bool:
    """As `Ann,H,R,T` in a rota, whose letters could stand for head, relation and tail."""
    if len(files.relation_title(header)) > 1:
        return False
    layout = layout_of(lines)
    return layout.line < header.line and len(layout.names) == len(header.names)


def _as_both(text: str, name: str, lines: Sequence[str], header: Header) -> Contents:
    """`from,to,type,date` may be a graph's edges or a list of journeys."""
    try:
        facts = files.facts_in(text, name)
    except BadTable as error:
        # Taken as a table, an update with one slip would silently empty the graph.
        if headless.likely_relations(files.first_relations(lines, header)):
            title = files.relation_title(header)
            raise BadTable(f"{error} For a table, rename the column {title!r}.") from None
        facts = []
    try:
        return Contents(facts, read_rows(name, lines, layout_under(lines, header)))
    except UnreadableFile:  # A file may hold more facts than rows.
        if not facts:
            raise
        return Contents(facts)


def _doubt(layout: Layout) -> str | None:
    names = [tables.column_name(name) for name in layout.names]
    missing = [max(part) for part in _PARTS if part.isdisjoint(names)]
    if len(missing) == 1:
        return (
            f"it has two of the three columns of a fact, but no {missing[0]!r}. {_FOR_FACTS} "
            "For a table, rename one of the two."
        )
    middles = [row[1] for row in layout.sample if len(row) == 3]
    if len(middles) * 2 <= len(layout.sample):
        return None
    if not names and _mostly_words(middles):
        return f"it has three columns and no header. {_FOR_FACTS} For a table, add its own header."
    if len(names) > 1 and not headless.is_usual_title(names[1]) and headless.surely_relations(middles):
        return (
            f"its second column holds relations, but is called {layout.names[1]!r}. {_FOR_FACTS} "
            "For a table, call that column 'description'."
        )
    return None


def _mostly_words(cells: Sequence[str]) -> bool:
    return sum(cell[:1].isalpha() and "@" not in cell for cell in cells) * 2 > len(cells)
