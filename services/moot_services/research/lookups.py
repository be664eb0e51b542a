"""Whether a question looks something up in a row of a table. A row is no sentence, so its cosine is low."""

import re

from moot_contracts.values import Source
from moot_runtime.embeddings import Embedder
from moot_runtime.text.words import FUNCTION_WORDS, mentions, stem, terms, words

_SYNONYM = 0.55
"""The cosine of two lone words. Unrelated ones reach 0.45."""
_MOST_WORDS = 3
_WHO_BELONGS = re.compile(
    r"\W*who(?: \w+|['’]s)(?: \w+ing)? (?:in|at|for|on|from) (?:the )?(.+)", re.IGNORECASE
)
_PEOPLE = ["name", "person", "employee"]


async def looks_up(question: str, source: Source, embedder: Embedder) -> bool:
    """It gives a whole cell, and its other words are columns; or it asks who belongs to that cell."""
    cells = _cells(source)
    given = {column: value for column, value in cells.items() if mentions(question, value)}
    others = [column for column in cells if column not in given]
    known = terms(" ".join([*given, *given.values(), source.title]))
    if not (others and any(map(_is_distinctive, given.values()))):
        return False
    if (who := _WHO_BELONGS.fullmatch(question.strip())) and terms(who[1]) <= known:
        return any(await _are_columns(_PEOPLE, others, embedder))
    asked = [word for word in words(question) if word not in FUNCTION_WORDS and stem(word) not in known]
    return 0 < len(asked) <= _MOST_WORDS and all(await _are_columns(asked, others, embedder))


def _cells(source: Source) -> dict[str, str]:
    if not (source.file or "").lower().endswith((".csv", ".tsv")):
        return {}
    pairs = (cell.partition(": ") for line in source.text.splitlines() for cell in line.split(" | "))
    return {column.lstrip("# "): value for column, _, value in pairs if value}


def _is_distinctive(value: str) -> bool:
    """Any sum may mention a number that some row holds."""
    return any(map(str.isalpha, value))


async def _are_columns(asked: list[str], columns: list[str], embedder: Embedder) -> list[bool]:
    written = terms(" ".join(columns))
    vectors = await embedder.embed([*asked, *columns])
    nearest = (vectors[: len(asked)] @ vectors[len(asked) :].T).max(axis=1)
    return [stem(word) in written or near >= _SYNONYM for word, near in zip(asked, nearest, strict=True)]
