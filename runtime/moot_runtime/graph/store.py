"""What the walk asks of a graph, and what a store adds to that."""

from collections.abc import AsyncIterator, Iterable, Sequence
from typing import Protocol

from moot_runtime.errors import SetupError
from moot_runtime.graph.facts import Entity, Fact, Link, Way

VERSION = 1


class Graph(Protocol):
    async def relations(self, owner: str) -> list[str]:
        """Every relation's name, sorted. None at all for an owner with no facts."""

    async def named(self, owner: str, keys: Sequence[str]) -> list[Entity]:
        """The entities whose names have these keys."""

    async def ways(self, owner: str, ids: Sequence[str]) -> set[Way]:
        """The ways that lead on from any of these entities."""

    async def follow(self, owner: str, ids: Sequence[str], way: Way, limit: int) -> list[Link]:
        """At most `limit` links. A fact comes once for each source that states it."""

    async def aclose(self) -> None: ...


class Store(Graph, Protocol):
    async def replace(self, owner: str, source_name: str, facts: Iterable[Fact]) -> int:
        """Makes these the source's facts, all at once or not at all. Returns how many differ."""

    async def remove(self, owner: str, source_name: str) -> None: ...

    def export(self, owner: str) -> AsyncIterator[Fact]:
        """Every fact, once for each source that states it."""


def distinct(facts: Iterable[Fact]) -> list[Fact]:
    """The first statement of each."""
    first: dict[tuple[str, str, str], Fact] = {}
    for fact in facts:
        first.setdefault(fact[:3], fact)
    return list(first.values())


def link(fact: Fact, way: Way) -> Link:
    """In Moot's own stores, an entity's ID is its name."""
    start, end = (fact.subject, fact.object) if way.forward else (fact.object, fact.subject)
    return Link(start, Entity(end, end), fact)


def check_version(found: int, where: str) -> None:
    if found > VERSION:
        raise SetupError(f"The graph in {where} was written by a newer Moot (format {found}). Upgrade Moot.")
