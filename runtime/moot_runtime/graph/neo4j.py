"""The deployed store: `(:MootEntity)-[:MOOT_FACT]->(:MootEntity)` in Neo4j.

A large source does not fit in one transaction. So its facts are written in batches under a new load, which
no reader sees until the source is switched to it, and earlier loads are swept away afterwards.
"""

import asyncio
import hashlib
from collections.abc import AsyncIterator, Iterable, Sequence
from typing import Any

from moot_runtime.graph.bolt import Bolt
from moot_runtime.graph.facts import Entity, Fact, Link, Way, key
from moot_runtime.graph.store import VERSION, check_version, distinct, link

BATCH = 2000

SCHEMA = (
    "CREATE CONSTRAINT moot_owner IF NOT EXISTS FOR (o:MootOwner) REQUIRE o.id IS UNIQUE",
    "CREATE CONSTRAINT moot_source IF NOT EXISTS FOR (s:MootSource) REQUIRE s.id IS UNIQUE",
    "CREATE CONSTRAINT moot_entity IF NOT EXISTS FOR (e:MootEntity) REQUIRE e.id IS UNIQUE",
    "CREATE INDEX moot_source_owner IF NOT EXISTS FOR (s:MootSource) ON (s.owner)",
    "CREATE INDEX moot_entity_key IF NOT EXISTS FOR (e:MootEntity) ON (e.key)",
    "CREATE INDEX moot_fact_load IF NOT EXISTS FOR ()-[f:MOOT_FACT]-() ON (f.load)",
)
# It begins every write. Its lock keeps a sweep from deleting an entity that a load is about to use.
TAKE_TURN = "MERGE (o:MootOwner {id: $owner}) SET o.turn = coalesce(o.turn, 0) + 1 RETURN o.turn"
ADD_ENTITIES = """UNWIND $entities AS row MERGE (e:MootEntity {id: row.id})
    ON CREATE SET e.owner = $owner, e.name = row.name, e.key = row.key"""
ADD_FACTS = """UNWIND $facts AS row
    MATCH (a:MootEntity {id: row.subject}) MATCH (b:MootEntity {id: row.object})
    CREATE (a)-[:MOOT_FACT {relation: row.relation, passage: row.passage, page: row.page, source: $name,
        load: $load}]->(b)"""
SWITCH = """MERGE (s:MootSource {id: $source}) WITH s WHERE s.load IS NULL OR s.load < $load
    SET s.owner = $owner, s.load = $load, s.relations = $relations, s.version = $version"""
CURRENT = "MATCH (s:MootSource {id: $source}) RETURN s.load"
SWEEP_FACTS = """MATCH (a)-[f:MOOT_FACT]->(b) WHERE f.load > $source AND f.load < $load
    WITH f, a.id AS subject, b.id AS object LIMIT $limit DELETE f RETURN subject, object"""
SWEEP_ENTITIES = "UNWIND $ids AS id MATCH (e:MootEntity {id: id}) WHERE NOT EXISTS { (e)--() } DELETE e"

SOURCES = "MATCH (s:MootSource {owner: $owner}) RETURN s.version, s.relations"
NAMED = "UNWIND $keys AS key MATCH (e:MootEntity {key: key}) RETURN e.name"
_FROM = """MATCH (s:MootSource {owner: $owner}) WITH collect(s.load) AS loads
    UNWIND $ids AS id MATCH (e:MootEntity {id: id})"""
_FACT = "a.name, f.relation, b.name, f.passage, f.page, f.source"
WAYS = (
    f"{_FROM} MATCH (e)-[f:MOOT_FACT]-() WHERE f.load IN loads RETURN DISTINCT f.relation, startNode(f) = e"
)
_ALONG = f"MATCH (a)-[f:MOOT_FACT]->(b) WHERE f.relation = $relation AND f.load IN loads RETURN {_FACT}"
FORWARD = f"{_FROM} WITH loads, e AS a {_ALONG} LIMIT $limit"
BACKWARD = f"{_FROM} WITH loads, e AS b {_ALONG} LIMIT $limit"
EXPORT = f"""MATCH (s:MootSource {{owner: $owner}})
    MATCH (a)-[f:MOOT_FACT]->(b) WHERE f.load = s.load RETURN {_FACT}"""


class Neo4jStore:
    def __init__(self, bolt: Bolt) -> None:
        self._bolt = bolt
        self._prepared = False
        self._preparing = asyncio.Lock()

    async def relations(self, owner: str) -> list[str]:
        sources = await self._bolt.read(SOURCES, owner=owner)
        check_version(max((version for version, _ in sources), default=VERSION), "Neo4j")
        return sorted({relation for _, relations in sources for relation in relations})

    async def named(self, owner: str, keys: Sequence[str]) -> list[Entity]:
        rows = await self._bolt.read(NAMED, keys=[f"{owner} {each}" for each in set(keys)])
        return [Entity(name, name) for (name,) in rows]

    async def ways(self, owner: str, ids: Sequence[str]) -> set[Way]:
        rows = await self._bolt.read(WAYS, owner=owner, ids=[_id(owner, name) for name in ids])
        return {Way(*row) for row in rows}

    async def follow(self, owner: str, ids: Sequence[str], way: Way, limit: int) -> list[Link]:
        query, nodes = FORWARD if way.forward else BACKWARD, [_id(owner, name) for name in ids]
        rows = await self._bolt.read(query, owner=owner, ids=nodes, relation=way.relation, limit=limit)
        return [link(Fact(*row), way) for row in rows]

    async def replace(self, owner: str, source_name: str, facts: Iterable[Fact]) -> int:
        await self.relations(owner)  # Refuses a newer format.
        await self._prepare()
        kept, source = await asyncio.to_thread(distinct, facts), _id(owner, source_name)
        [[turn]] = await self._bolt.write(TAKE_TURN, owner=owner)
        values = {"owner": owner, "name": source_name, "source": source, "load": f"{source}:{turn:015}"}
        relations: set[str] = set()
        for start in range(0, len(kept), BATCH):
            batch = kept[start : start + BATCH]
            relations.update(fact.relation for fact in batch)
            await self._bolt.write(TAKE_TURN, ADD_ENTITIES, ADD_FACTS, **values, **_rows(owner, batch))
        # A rival that began later may have won, and then it is this load that is swept.
        [[current]] = await self._bolt.write(
            TAKE_TURN, SWITCH, CURRENT, **values, relations=sorted(relations), version=VERSION
        )
        await self._sweep(owner, source, current)
        return len(kept)

    async def remove(self, owner: str, source_name: str) -> None:
        await self.replace(owner, source_name, ())

    async def export(self, owner: str) -> AsyncIterator[Fact]:
        await self.relations(owner)
        async for row in self._bolt.stream(EXPORT, owner=owner):
            yield Fact(*row)

    async def aclose(self) -> None:
        await self._bolt.aclose()

    async def _prepare(self) -> None:
        async with self._preparing:
            for statement in () if self._prepared else SCHEMA:
                await self._bolt.write(statement)
            self._prepared = True

    async def _sweep(self, owner: str, source: str, load: str) -> None:
        values = {"owner": owner, "source": source, "load": load, "limit": BATCH}
        while ends := await self._bolt.write(TAKE_TURN, SWEEP_FACTS, **values):
            ids = list({each for pair in ends for each in pair})
            await self._bolt.write(TAKE_TURN, SWEEP_ENTITIES, owner=owner, ids=ids)


def _id(owner: str, name: str) -> str:
    """Short, since Neo4j limits what an index may hold."""
    return hashlib.blake2b(f"{owner} {name}".encode(), digest_size=16).hexdigest()


def _rows(owner: str, facts: Sequence[Fact]) -> dict[str, Any]:
    ids = {name: _id(owner, name) for fact in facts for name in (fact.subject, fact.object)}
    return {
        "entities": [{"id": id_, "name": name, "key": f"{owner} {key(name)}"} for name, id_ in ids.items()],
        "facts": [f._replace(subject=ids[f.subject], object=ids[f.object])._asdict() for f in facts],
    }
