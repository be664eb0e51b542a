"""One shelf's keyword index: BM25 on SQLite's FTS5. It is derived, and may be deleted at any time.

It holds each passage's terms hashed and out of order, so a replica that is behind keeps no removed text.
"""

import contextlib
import math
import re
import sqlite3
import threading
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from moot_contracts.sources import SourceRecord
from moot_runtime.errors import Unreachable
from moot_runtime.library.vectors import Place
from moot_runtime.sources.texts import Key, Text
from moot_runtime.text.words import FUNCTION_WORDS, stem, words

_SCHEMA = """
PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON;
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS progress (version, sequence, retired, passages);
INSERT INTO progress SELECT 0, 0, 0, 0 WHERE NOT EXISTS (SELECT * FROM progress);
CREATE TABLE IF NOT EXISTS documents (first INTEGER PRIMARY KEY, count, id UNIQUE, ticket, name, title);
CREATE INDEX IF NOT EXISTS titles ON documents (title);
CREATE VIRTUAL TABLE IF NOT EXISTS passages USING fts5(title, body, tokenize = ascii);
CREATE VIRTUAL TABLE IF NOT EXISTS vocabulary USING fts5vocab(passages, row);
COMMIT;
"""
_TITLE_WEIGHT = 3
_MOST_TERMS = 32
_MOST_SCORED = 500
"""Passages that one look-up scores, which keeps its time from growing with the library."""
_CODE = re.compile(r"(?=.*[^\W\d_])(?!\d+[a-z]{1,2}\W*$).*\d|.*\d{5}")
"""Letters with digits, as in QX-4471 but not in 19th or 1990s, or a long number."""
_CODED = 1.0
"""Added for a passage that has a rare code of the query's: it outweighs the words around the code."""
_NAMED = 10.0
"""The score of a document whose title is the query: beyond the reach of any other."""


class Progress(NamedTuple):
    version: int
    """Of the shelf, up to which every change is in the index."""
    sequence: int
    """Of the last record that was taken in."""
    retired: int
    """How many revisions have ever been replaced or removed."""
    passages: int


class Keywords:
    """Its methods block. Threads and processes may share the file."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.Lock()
        self._db: sqlite3.Connection | None = None

    def progress(self) -> Progress:
        with self._transaction() as db:
            return _progress(db)

    def names(self, keys: Iterable[Key]) -> dict[Key, str]:
        """Of those revisions that are current."""
        with self._transaction() as db:
            query = "SELECT name FROM documents WHERE id = ? AND ticket = ?"
            return {key: row[0] for key in set(keys) if (row := db.execute(query, key).fetchone())}

    def take_in(self, changes: Sequence[tuple[int, SourceRecord, Text | None]], version: int) -> None:
        """Records in the order of their sequences, each with its text, or None to leave it as it is."""
        with self._transaction("IMMEDIATE") as db:
            before, last, retired, passages = _progress(db)
            for sequence, record, text in changes:
                if sequence > last and text is not None:
                    gone = _remove(db, record.id)
                    retired += bool(gone)
                    passages += _add(db, record, text) - gone
                last = max(last, sequence)
            db.execute(
                "UPDATE progress SET (version, sequence, retired, passages) = (?, ?, ?, ?)",
                (max(before, version), last, retired, passages),
            )

    def search(self, query: str, count: int) -> dict[Place, float]:
        """Best first. About 1 for a passage that has each of the query's terms once, 0 for none."""
        with self._transaction() as db:
            scores = _scores(db, list(dict.fromkeys(_terms(query)))[:_MOST_TERMS], count)
            for row in _coded(db, query, count):
                scores[row] = scores.get(row, 0) + _CODED
            titled = "SELECT first FROM documents WHERE title = ? LIMIT ?"
            for (row,) in db.execute(titled, (_title_key(query), count)):
                scores[row] = scores.get(row, 0) + _NAMED
            best = sorted(scores, key=scores.__getitem__, reverse=True)[:count]
            return {_place(db, row): scores[row] for row in best}

    def close(self) -> None:
        with self._lock:
            if self._db:
                self._db.close()

    @contextlib.contextmanager
    def _transaction(self, kind: str = "") -> Iterator[sqlite3.Connection]:
        try:
            with self._lock:
                if self._db is None:
                    self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                    db = sqlite3.connect(
                        self._path, timeout=30, isolation_level=None, check_same_thread=False
                    )
                    db.executescript(_SCHEMA)
                    self._db = db
                with self._db:
                    self._db.execute(f"BEGIN {kind}")
                    yield self._db
        except (sqlite3.Error, OSError) as error:
            raise Unreachable(
                f"Cannot use the keyword index {self._path}: {error}. It is rebuilt if you delete it."
            ) from None


def _hashed(text: str) -> str:
    return f"{zlib.crc32(text.encode()):x}"


def _terms(text: str) -> list[str]:
    return [_hashed(stem(word)) for word in words(text) if word not in FUNCTION_WORDS]


def _title_key(text: str) -> str | None:
    return ".".join(map(_hashed, words(text))) or None


def _progress(db: sqlite3.Connection) -> Progress:
    return Progress(*db.execute("SELECT * FROM progress").fetchone())


def _remove(db: sqlite3.Connection, id: str) -> int:
    query = "SELECT first, count FROM documents WHERE id = ?"
    first, count = db.execute(query, (id,)).fetchone() or (0, 0)
    if count:
        db.execute("DELETE FROM documents WHERE id = ?", (id,))
        db.execute("DELETE FROM passages WHERE rowid >= ? AND rowid < ?", (first, first + count))
    return int(count)


def _add(db: sqlite3.Connection, record: SourceRecord, text: Text) -> int:
    if not (record.held and text.passages):
        return 0
    (first,) = db.execute("SELECT first + count FROM documents ORDER BY first DESC LIMIT 1").fetchone() or (
        1,
    )
    document = (first, len(text.passages), record.id, record.held.ticket, record.name, _title_key(text.title))
    db.execute("INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?)", document)
    title = " ".join(sorted({*_terms(text.title), *_terms(PurePosixPath(record.name).stem)}))
    rows = (
        (row, title, " ".join(sorted(_terms(body)))) for row, (_, body) in enumerate(text.passages, first)
    )
    db.executemany("INSERT INTO passages (rowid, title, body) VALUES (?, ?, ?)", rows)
    return len(text.passages)


def _place(db: sqlite3.Connection, row: int) -> Place:
    query = "SELECT id, ticket, first FROM documents WHERE first <= ? ORDER BY first DESC LIMIT 1"
    id, ticket, first = db.execute(query, (row,)).fetchone()
    return Place(Key(id, ticket), row - first)


def _scores(db: sqlite3.Connection, terms: list[str], count: int) -> dict[int, float]:
    """BM25 by row, as a share of the terms' whole weight, in which those that no passage has count too."""
    total, query = _progress(db).passages, "SELECT doc FROM vocabulary WHERE term = ?"
    found_in = {term: (db.execute(query, (term,)).fetchone() or (0,))[0] for term in terms}
    weight = sum(max(1e-6, math.log((total - n + 0.5) / (n + 0.5))) for n in found_in.values())
    scored = f"SELECT rowid, -bm25(passages, {_TITLE_WEIGHT}, 1) FROM passages(?) LIMIT {_MOST_SCORED}"
    ranked = f"SELECT * FROM ({scored}) ORDER BY 2 DESC LIMIT ?"
    scores: dict[int, float] = {}
    for expression in _expressions({term: n for term, n in found_in.items() if n}):
        for row, score in db.execute(ranked, (expression, count)):
            scores[row] = max(scores.get(row, 0), score / weight)
    return scores


def _coded(db: sqlite3.Connection, query: str, most: int) -> Iterator[int]:
    for code in [word for word in query.split() if len(word) < 100 and _CODE.match(word)][:_MOST_TERMS]:
        if expression := " AND ".join(_terms(code)):
            rows = db.execute("SELECT rowid FROM passages(?) LIMIT ?", (expression, most + 1)).fetchall()
            yield from (row for (row,) in rows if len(rows) <= most)


def _expressions(found_in: dict[str, int]) -> list[str]:
    """Rare terms choose the passages; common ones only add to their scores."""
    terms = sorted(found_in, key=found_in.__getitem__)
    rare = [
        term for i, term in enumerate(terms, 1) if sum(map(found_in.__getitem__, terms[:i])) <= _MOST_SCORED
    ]
    if not rare:
        return list(dict.fromkeys([" AND ".join(terms), terms[0]])) if terms else []
    chosen, common = " OR ".join(rare), " OR ".join(terms[len(rare) :])
    return [chosen, f"({chosen}) AND ({common})"] if common else [chosen]
