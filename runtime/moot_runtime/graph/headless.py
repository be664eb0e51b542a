"""Tells a fact file with no header from any other table, by whether its middle column holds relations."""

import re
from collections import Counter
from collections.abc import Sequence

from moot_runtime.graph.facts import spelt_out
from moot_runtime.reading import tables
from moot_runtime.reading.tables import BadTable, Header
from moot_runtime.text.words import FUNCTION_WORDS

_SAMPLE = 500
_PREPOSITIONS = ("at", "by", "for", "from", "in", "of", "on", "to", "with")
_USUAL_TITLES = re.compile(
    r"(\w+_)?(id|name|title|date|time|item|product|price|amount|count|total|description|question|answer|email"
    r"|city|country|category|status|employee|person|user|customer|key|code|text|year)"
)


def assumed_header(file: str, lines: Sequence[str]) -> Header:
    """What stands for the header that the file lacks. Raises if it may not be a file of facts."""
    header, doubt = _guess(lines)
    if doubt:
        raise BadTable(
            f"{file}, line {header.line + 1} ({lines[header.line].strip()[:60]!r}): this may not be a file "
            f"of facts, since {doubt}. If it is one, put a header line above it that names its columns "
            "subject, relation and object."
        )
    return header


def holds_facts(lines: Sequence[str]) -> bool:
    return bool(lines) and not _guess(lines)[1]


def is_usual_title(cell: str) -> bool:
    return bool(_USUAL_TITLES.fullmatch(tables.column_name(cell)))


def surely_relations(cells: Sequence[str]) -> bool:
    """Half are like `works_at` or `HAS_SKILL`. A lone `knows` is no sign, since `tools` looks the same."""
    phrases = [words for words in map(spelt_out, cells) if len(words) > 1]
    sure = sum(words[0] in ("is", "has") or words[-1] in _PREPOSITIONS for words in phrases)
    return sure > 0 and sure * 2 >= len(cells)


def likely_relations(cells: Sequence[str]) -> bool:
    return sum(map(_is_verbal, cells)) * 2 > len(cells)


def _guess(lines: Sequence[str]) -> tuple[Header, str | None]:
    by_delimiter = {
        delimiter: [tables.filled(tables.cells_of(line, delimiter)) for line in lines[:_SAMPLE]]
        for delimiter in "\t|;,"
    }
    delimiter = max(by_delimiter, key=lambda each: sum(len(row) == 3 for row in by_delimiter[each]))
    table = by_delimiter[delimiter]
    # Rows of one cell above the first fact are a title.
    start = next((index for index, row in enumerate(table) if len(row) > 1), 0)
    doubt = _doubt(table[start], [row for row in table[start:] if len(row) == 3])
    return Header(start, delimiter, ["subject", "relation", "object"]), doubt


def _doubt(first: Sequence[str], rows: Sequence[Sequence[str]]) -> str | None:
    if len(first) != 3:
        return "it does not have three columns"
    relations = Counter(row[1] for row in rows)
    verbs = sum(count for relation, count in relations.items() if _is_verbal(relation))
    nouns = sum(count for name, count in relations.items() if name.islower() and not _is_verbal(name))
    titles = [is_usual_title(cell) for cell in first]
    alone = relations[first[1]] == 1 and len(rows) > 1
    titled = titles[0] or titles[2] or _is_unusual_header(first, rows[1:])
    if alone and (titled or not (_is_verbal(first[1]) or verbs * 2 >= len(rows))):
        return "that line looks like a header with other names"
    varied = len(rows) >= 50 and len(relations) > 0.8 * len(rows)
    if varied or verbs + nouns < 0.8 * len(rows) or any("@" in relation for relation in relations):
        return "its second column does not look like the names of relations"
    return None


def _is_unusual_header(first: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    if surely_relations(first[1:2]):
        return False
    if first[0].casefold() == "subject" or first[2].casefold() == "object":
        return True
    among_facts = _is_verbal(first[1]) or surely_relations([row[1] for row in below])
    return (is_usual_title(first[1]) or not among_facts) and _is_spelt_apart(first, below)


def _is_spelt_apart(first: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """It is all letters of one case, as no other row is."""
    plain = [bool(re.fullmatch(r"[a-z_ ]+|[A-Z_ ]+", "".join(row))) for row in (first, *below)]
    return plain[0] and not any(plain[1:])


def _is_verbal(relation: str) -> bool:
    """As `works_at`, `dependsOn`, `Reports To`, `OWNS` and `knows` are, and `Sales` and `42` are not."""
    words = spelt_out(relation)
    if not words or not words[0].isalpha():
        return False
    joined = len(words) > 1 and re.search(r"_|:\S|^[a-z]+[A-Z]", relation)
    one_case = relation.islower() or relation.isupper()
    return bool(
        joined
        or (len(words) > 1 and FUNCTION_WORDS & {words[0], words[-1]})
        or (one_case and len(words[0]) > 2 and words[0].endswith(("s", "ed")))
    )
