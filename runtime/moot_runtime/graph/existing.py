"""A user's own Neo4j database, with its own labels and relationship types. Nothing here writes."""

import asyncio
import time
from collections.abc import Sequence
from typing import Any

from moot_runtime.errors import SetupError, Unreachable
from moot_runtime.graph.bolt import Bolt
from moot_runtime.graph.facts import LONGEST_NAME, Entity, Fact, Link, Way, key
from moot_runtime.settings.graph import ExistingGraph

MOST_NAMES = 2_000_000
SOURCE = "Neo4j"


def _name(node: str) -> str:
    return f"head([p IN $properties WHERE {node}[p] IS NOT NULL | {node}[p]])"


def _visible(node: str) -> str:
    """Moot's own store may be in the same database, and holds other owners' facts."""
    return f"""{_name(node)} IS NOT NULL AND none(l IN labels({node}) WHERE l IN $hidden)
        AND (size($labels) = 0 OR any(l IN labels({node}) WHERE l IN $labels))"""


_FROM = "UNWIND $ids AS id MATCH (n) WHERE elementId(n) = id"
_LINK = f"RETURN id, {_name('n')}, elementId(m), {_name('m')}, labels(m) LIMIT $limit"
TYPES = "CALL db.relationshipTypes() YIELD relationshipType RETURN relationshipType"
NAMES = f"MATCH (n) WHERE {_visible('n')} RETURN elementId(n), {_name('n')} LIMIT $limit"
NAMED = f"{_FROM} AND {_visible('n')} RETURN id, {_name('n')}, labels(n)"
WAYS = f"{_FROM} MATCH (n)-[r]-(m) WHERE {_visible('m')} RETURN DISTINCT type(r), startNode(r) = n"
FORWARD = f"{_FROM} MATCH (n)-[r]->(m) WHERE type(r) = $relation AND {_visible('m')} {_LINK}"
BACKWARD = f"{_FROM} MATCH (n)<-[r]-(m) WHERE type(r) = $relation AND {_visible('m')} {_LINK}"


class ExistingNeo4j:
    """No index of theirs ignores accents and punctuation, so the names are held here, and read anew."""

    def __init__(self, bolt: Bolt, settings: ExistingGraph, timeout: float) -> None:
        self._bolt, self._settings, self._timeout = bolt, settings, timeout
        self._values: dict[str, Any] = {
            "properties": list(settings.name_properties),
            "labels": list(settings.labels),
            "hidden": ["MootEntity", "MootSource", "MootOwner"],
        }
        self._ids: dict[str, list[str]] = {}
        self._stale_at = 0.0
        self._reading: asyncio.Task[None] | None = None

    async def relations(self, owner: str) -> list[str]:
        return sorted(name for (name,) in await self._read(owner, TYPES) if name != "MOOT_FACT")

    async def named(self, owner: str, keys: Sequence[str]) -> list[Entity]:
        if owner not in self._settings.owners:
            return []
        await self._refresh()
        wanted = set(keys)
        ids = [id_ for each in wanted for id_ in self._ids.get(each, ())]
        # The node may have been renamed since, or its ID given to another.
        found = [_entity(*row) for row in await self._read(owner, NAMED, ids=ids)] if ids else []
        return [entity for entity in found if key(entity.name) in wanted]

    async def ways(self, owner: str, ids: Sequence[str]) -> set[Way]:
        return {Way(*row) for row in await self._read(owner, WAYS, ids=list(ids))}

    async def follow(self, owner: str, ids: Sequence[str], way: Way, limit: int) -> list[Link]:
        query, links = FORWARD if way.forward else BACKWARD, []
        for id_, name, *rest in await self._read(
            owner, query, ids=list(ids), relation=way.relation, limit=limit
        ):
            start, end = _entity(id_, name, ()), _entity(*rest)
            subject, object_ = (start, end) if way.forward else (end, start)
            links.append(Link(id_, end, Fact(subject.name, way.relation, object_.name, source=SOURCE)))
        return links

    async def aclose(self) -> None:
        if self._reading:
            self._reading.cancel()
            await asyncio.gather(self._reading, return_exceptions=True)
        await self._bolt.aclose()

    async def _read(self, owner: str, query: str, **values: Any) -> list[list[Any]]:
        allowed = owner in self._settings.owners
        return await self._bolt.read(query, **self._values, **values) if allowed else []

    async def _refresh(self) -> None:
        """Only the first reading is waited for."""
        if self._reading is None or (self._reading.done() and time.monotonic() >= self._stale_at):
            self._reading = asyncio.create_task(self._read_names())
        if not self._ids:
            await asyncio.wait([self._reading], timeout=self._timeout)
            if not self._reading.done():
                raise Unreachable("the names in the existing Neo4j database are still being read")
            self._reading.result()

    async def _read_names(self) -> None:
        ids: dict[str, list[str]] = {}
        count = 0
        async for id_, name in self._bolt.stream(NAMES, **self._values, limit=MOST_NAMES + 1):
            ids.setdefault(key(str(name)), []).append(id_)
            count += 1
        self._stale_at = time.monotonic() + self._settings.refresh
        if not 0 < count <= MOST_NAMES:
            raise SetupError(
                f"{f'More than {MOST_NAMES:,}' if count else 'No'} nodes of the existing Neo4j database have "
                "a name. Check `name_properties` and `labels` in [graph.existing]."
            )
        self._ids = ids


def _entity(id_: str, name: object, labels: Sequence[str]) -> Entity:
    return Entity(id_, str(name)[:LONGEST_NAME], tuple(labels))
