"""Fact files: subject, relation and object, as CSV, TSV or JSON Lines."""

import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from moot_runtime.graph import headless
from moot_runtime.graph.facts import LONGEST_NAME, Fact
from moot_runtime.reading import tables
from moot_runtime.reading.formats import UnreadableFile
from moot_runtime.reading.tables import BadTable, Header
from moot_runtime.reading.text import decode

JSON_SUFFIXES = (".jsonl", ".ndjson")
SUFFIXES = (".csv", ".tsv", *JSON_SUFFIXES)
MOST_FACTS = 2_000_000

_PARTS = ("subject", "relation", "object")
_TITLES = (
    "subject subj head entity entity1 node1 from source src start s h",
    "relation predicate relationship rel pred relationtype relationshiptype edge edgetype property attribute "
    "type label p r",
    "object obj tail entity2 node2 to target dst destination end value o t",
    "passage",
    "page",
)
"""What each field of a Fact may be called, the likeliest first."""
_EVERYDAY_TITLES = ("type", "label", "property", "attribute")
_SAMPLE = 500
_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f\xad\u200b\ufeff\ud800-\udfff]")


def read_facts(data: bytes, name: str) -> list[Fact]:
    """Takes seconds for a large file, so call it off the event loop."""
    return facts_in(text_of(data, name), name)


def text_of(data: bytes, name: str) -> str:
    try:
        return tables.unfenced(decode(data, None).lstrip("\ufeff"))
    except UnreadableFile:
        raise BadTable(f"{name} is not text. Save it as 'CSV UTF-8' or as JSON Lines.") from None


def facts_in(text: str, name: str) -> list[Fact]:
    read = _from_json if tables.is_json(name, text) else _from_table
    facts = list(islice(read(name, text), MOST_FACTS + 1))
    if len(facts) > MOST_FACTS:
        raise BadTable(f"{name} holds more than {MOST_FACTS:,} facts. Split it into several files.")
    if not facts:
        raise BadTable(f"{name} holds no facts.")
    return facts


def json_line(fact: Fact) -> str:
    """One line of an export, with its line end. `read_facts` loads these back from a `.jsonl` file."""
    fields = {name: value for name, value in fact._asdict().items() if value not in ("", None)}
    return json.dumps(fields, ensure_ascii=False) + "\n"


def named_header(lines: Sequence[str]) -> Header | None:
    return tables.find_header(lines, _is_header)


def is_meant_for_facts(lines: Sequence[str], header: Header) -> bool:
    """Not certain if there are other columns too, and the relation's has a name that any table may use."""
    columns = _columns(header.names)
    others = [name for at, name in enumerate(header.names) if name and at not in columns]
    if not others or relation_title(header) not in _EVERYDAY_TITLES:
        return True
    return headless.surely_relations(first_relations(lines, header))


def relation_title(header: Header) -> str:
    return header.names[_columns(header.names)[1] or 0]


def first_relations(lines: Sequence[str], header: Header) -> list[str]:
    at = header.names.index(relation_title(header))
    rows = [tables.cells_of(line, header.delimiter) for line in lines[header.line : _SAMPLE]]
    return [row[at] for row in rows if at < len(row) and row[at]]


def _columns(names: Sequence[str]) -> list[int | None]:
    bare = [re.sub(r"[\W_]", "", name) for name in names]
    return [next((bare.index(t) for t in titles.split() if t in bare), None) for titles in _TITLES]


def _is_header(names: Sequence[str]) -> bool:
    return None not in _columns(names)[:3]


def _from_table(name: str, text: str) -> Iterator[Fact]:
    lines = tables.lines_of(text)
    if not text.strip():
        return
    header = named_header(lines) or headless.assumed_header(name, lines)
    columns = _columns(header.names)
    for line, cells in tables.rows(name, lines, header):
        if not (cells[0].startswith("#") and not any(cells[1:])):
            yield _fact(f"{name}, line {line}", cells, columns)


def _from_json(name: str, text: str) -> Iterator[Fact]:
    known: dict[tuple[str, ...], list[int | None]] = {}
    for line, value in tables.json_values(name, text):
        several = isinstance(value, list) and all(isinstance(item, dict | list) for item in value)
        for number, item in enumerate(value if several else [value], 1):
            place = f"{name}, item {number}" if several else f"{name}, line {line}"
            if isinstance(item, list) and len(item) == len(_PARTS):
                if not (line == number == 1 and _is_header([str(cell).casefold() for cell in item])):
                    yield _fact(place, item, [0, 1, 2, None, None])
                continue
            keys = tuple(item) if isinstance(item, dict) else ()
            if keys not in known:
                known[keys] = _columns([tables.column_name(each) for each in keys])
            if None in known[keys][:3]:
                has = f" It has {', '.join(map(repr, keys[:8]))[:200]}." if keys else ""
                raise BadTable(f'{place}: expected an object with "subject", "relation" and "object".{has}')
            yield _fact(place, list(item.values()), known[keys])


def _fact(place: str, cells: Sequence[Any], columns: Sequence[int | None]) -> Fact:
    *parts, passage, page = (None if at is None or at >= len(cells) else cells[at] for at in columns)
    subject, relation, object_ = (_name(place, *each) for each in zip(_PARTS, parts, strict=True))
    number = int(page) if isinstance(page, str) and re.fullmatch(r" *\d{1,9} *", page) else None
    return Fact(subject, relation, object_, _INVISIBLE.sub("", str(passage or "")), number)


def _name(place: str, part: str, cell: Any) -> str:
    if isinstance(cell, list | dict):
        raise BadTable(f"{place}: the {part} must be one name or value. Write a fact for each.")
    text = json.dumps(cell) if isinstance(cell, bool) else cell or ""
    name = unicodedata.normalize("NFC", " ".join(_INVISIBLE.sub("", text).split()))
    if not name:
        raise BadTable(f"{place}: the {part} is missing. A fact needs a subject, a relation and an object.")
    if len(name) > LONGEST_NAME:
        raise BadTable(f"{place}: the {part} is longer than {LONGEST_NAME:,} characters.")
    return name
