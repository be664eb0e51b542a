"""The embedded store: one SQLite file, which several processes may share."""

import asyncio
import json
import sqlite3
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from filelock import FileLock

from moot_runtime.errors import Unreachable
from moot_runtime.graph.facts import Entity, Fact, Link, Way, key
from moot_runtime.graph.store import VERSION, check_version, distinct, link

_WAIT_FOR_WRITER = 600
_PAGE = 5000

# `ends` repeats what `facts` implies, so that asking about a hub costs no more than asking about a leaf.
_SCHEMA = f"""
PRAGMA journal_mode = WAL;
BEGIN IMMEDIATE;
CREATE TABLE sources (id INTEGER PRIMARY KEY, owner TEXT, name TEXT, UNIQUE (owner, name));
CREATE TABLE relations (owner TEXT, relation TEXT, source INT, PRIMARY KEY (owner, relation, source))
    WITHOUT ROWID;
CREATE TABLE ends (owner TEXT, key TEXT, name TEXT, relation TEXT, forward INT, source INT,
    PRIMARY KEY (owner, key, name, relation, forward, source)) WITHOUT ROWID;
CREATE TABLE facts (owner TEXT, subject TEXT, relation TEXT, object TEXT, passage TEXT, page INT, source INT);
CREATE INDEX forward ON facts (owner, subject, relation, object);
CREATE INDEX backward ON facts (owner, object, relation, subject);
CREATE INDEX facts_of_source ON facts (source);
CREATE INDEX ends_of_source ON ends (source);
PRAGMA user_version = {VERSION};
COMMIT;
"""
_FACT = "f.subject, f.relation, f.object, f.passage, f.page, s.name"
# CROSS JOIN fixes the order of the loops, which lets LIMIT stop them early.
_FOLLOW = f"""SELECT {_FACT} FROM json_each(?) j
    CROSS JOIN facts f ON f.owner = ? AND f.{{}} = j.value AND f.relation = ?
    CROSS JOIN sources s ON s.id = f.source LIMIT ?"""
_NAMED = "SELECT DISTINCT e.name FROM json_each(?) j CROSS JOIN ends e ON e.owner = ? AND e.key = j.value"
_WAYS = """SELECT DISTINCT e.relation, e.forward FROM json_each(?) j CROSS JOIN ends e
    ON e.owner = ? AND e.key = json_extract(j.value, '$[0]') AND e.name = json_extract(j.value, '$[1]')"""
_EXPORT = f"SELECT {_FACT} FROM sources s CROSS JOIN facts f ON f.source = s.id WHERE s.owner = ?"


class SqliteStore:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._idle: list[sqlite3.Connection] = []

    async def relations(self, owner: str) -> list[str]:
        rows = await self._read("SELECT DISTINCT relation FROM relations WHERE owner = ? ORDER BY 1", owner)
        return [relation for (relation,) in rows]

    async def named(self, owner: str, keys: Sequence[str]) -> list[Entity]:
        return [Entity(name, name) for (name,) in await self._read(_NAMED, json.dumps(keys), owner)]

    async def ways(self, owner: str, ids: Sequence[str]) -> set[Way]:
        rows = await self._read(_WAYS, json.dumps([(key(name), name) for name in ids]), owner)
        return {Way(relation, bool(forward)) for relation, forward in rows}

    async def follow(self, owner: str, ids: Sequence[str], way: Way, limit: int) -> list[Link]:
        query = _FOLLOW.format("subject" if way.forward else "object")
        rows = await self._read(query, json.dumps(ids), owner, way.relation, limit)
        return [link(Fact(*row), way) for row in rows]

    async def replace(self, owner: str, source_name: str, facts: Iterable[Fact]) -> int:
        return await self._use(lambda db: _replace(db, owner, source_name, distinct(facts)))

    async def remove(self, owner: str, source_name: str) -> None:
        if self._path.exists():
            await self.replace(owner, source_name, ())

    async def export(self, owner: str) -> AsyncIterator[Fact]:
        if not self._path.exists():
            return
        # One statement on a connection of its own sees one state of the file, however slowly it is read.
        db = await self._in_thread(self._connect)
        try:
            cursor = await self._in_thread(lambda: db.execute(_EXPORT, (owner,)))
            while rows := await self._in_thread(lambda: cursor.fetchmany(_PAGE)):
                for row in rows:
                    yield Fact(*row)
        finally:
            db.close()

    async def aclose(self) -> None:
        while self._idle:
            await asyncio.to_thread(self._idle.pop().close)

    async def _read(self, query: str, *values: object) -> list[Any]:
        if not self._path.exists():
            return []
        return await self._use(lambda db: db.execute(query, values).fetchall())

    async def _use[T](self, work: Callable[[sqlite3.Connection], T]) -> T:
        idle = self._idle.pop() if self._idle else None

        def run() -> T:
            db = idle or self._connect()
            try:
                with db:
                    return work(db)
            finally:
                self._idle.append(db)

        return await self._in_thread(run)

    async def _in_thread[T](self, work: Callable[[], T]) -> T:
        try:
            return await asyncio.to_thread(work)
        except (sqlite3.Error, OSError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise Unreachable(f"the graph's file {self._path.name} cannot be used: {cause}") from None

    def _connect(self) -> sqlite3.Connection:
        self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # SQLite does not wait for a rival that is switching a new file to WAL.
        with FileLock(self._path.with_suffix(".lock")):
            if not self._path.exists():
                self._path.touch(0o600)
            db = sqlite3.connect(
                self._path, timeout=_WAIT_FOR_WRITER, isolation_level=None, check_same_thread=False
            )
            (version,) = db.execute("PRAGMA user_version").fetchone()
            check_version(version, self._path.name)
            if not version:
                db.executescript(_SCHEMA)
        db.executescript("PRAGMA cache_size = -65536; PRAGMA secure_delete = ON")
        return db


def _replace(db: sqlite3.Connection, owner: str, name: str, facts: Sequence[Fact]) -> int:
    ends = {(f.subject, f.relation, True) for f in facts} | {(f.object, f.relation, False) for f in facts}
    keyed = sorted((key(end[0]), *end) for end in ends)
    db.execute("BEGIN IMMEDIATE")
    for old in db.execute("SELECT id FROM sources WHERE owner = ? AND name = ?", (owner, name)).fetchall():
        for table in ("facts", "ends", "relations"):
            db.execute(f"DELETE FROM {table} WHERE source = ?", old)
        db.execute("DELETE FROM sources WHERE id = ?", old)
    if facts:
        source = db.execute("INSERT INTO sources (owner, name) VALUES (?, ?)", (owner, name)).lastrowid
        relations = {fact.relation for fact in facts}
        db.executemany("INSERT INTO relations VALUES (?, ?, ?)", ((owner, r, source) for r in relations))
        db.executemany("INSERT INTO ends VALUES (?, ?, ?, ?, ?, ?)", ((owner, *e, source) for e in keyed))
        db.executemany(
            "INSERT INTO facts VALUES (?, ?, ?, ?, ?, ?, ?)", ((owner, *f[:5], source) for f in facts)
        )
    return len(facts)
