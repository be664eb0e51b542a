"""The walk, above any store. Each step is bounded, and taken only once."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from moot_runtime.graph.facts import Entity, Fact, Link, Way, spelt_out
from moot_runtime.graph.store import Graph
from moot_services.graph.english import heads, root, singular

MOST_STEPS = 3
MOST_LINKS = 5000
_SAMPLE = 20
_DATE = re.compile(r"\b\d{4}\b|\d[:/]\d|\d[-.]\d+[-.]\d|\b(?:mon|tues|wednes|thurs|fri|satur|sun)day", re.I)
_TYPING = (["is", "a"], ["isa"], ["type"], ["has", "type"], ["instance", "of"], ["kind"], ["a"])


@dataclass(frozen=True, eq=False)
class Place:
    """The entities that a path leads to."""

    entities: dict[str, Entity]
    path: tuple[Way, ...] = ()
    before: Place | None = None
    links: dict[str, Link] = field(default_factory=dict)
    """One way in to each entity."""
    truncated: bool = False
    besides_start: bool = False

    @property
    def names(self) -> list[str]:
        return sorted({entity.name for entity in self.entities.values()}, key=lambda n: (n.casefold(), n))

    @property
    def holds_dates(self) -> bool:
        return all(_DATE.search(name) and len(name.split()) <= 5 for name in self.sample)

    @property
    def holds_figures(self) -> bool:
        return all(re.fullmatch(r"[\W\d]*\d[\W\d]*\w{0,2}", name) for name in self.sample)

    @property
    def sample(self) -> list[str]:
        return [entity.name for entity in islice(self.entities.values(), _SAMPLE)]

    @property
    def facts(self) -> list[Fact]:
        return list(dict.fromkeys(fact for id_ in sorted(self.entities) for fact in self.facts_behind(id_)))

    def is_called(self, noun: str) -> bool:
        """Half the names or more say so themselves, as "North Tower" and "Old Tower" do of towers."""
        meant = {singular(head) for head in heads(noun)}
        names = [spelt_out(name) for name in self.sample]
        return 2 * sum(len(name) > 1 and not meant.isdisjoint(name) for name in names) >= len(names) > 0

    def only(self, ids: Collection[str]) -> Place:
        return replace(self, entities={id_: each for id_, each in self.entities.items() if id_ in ids})

    def facts_behind(self, id_: str) -> list[Fact]:
        if self.before is None:
            return []
        link = self.links[id_]
        return [*self.before.facts_behind(link.start), link.fact]


class Walk:
    def __init__(self, graph: Graph, owner: str) -> None:
        self.graph, self.owner = graph, owner
        self._ways: dict[Place, set[Way]] = {}
        self._steps: dict[tuple[Place, Way], Place] = {}

    async def ways(self, place: Place) -> set[Way]:
        if place not in self._ways:
            self._ways[place] = await self.graph.ways(self.owner, list(place.entities))
        return self._ways[place]

    async def step(self, place: Place, way: Way, *, mutual: bool = False) -> Place:
        """Going out and straight back leaves the start out: Ada is not among those who share her manager."""
        if (place, way) not in self._steps:
            found = await self.links(place, [way, way.back] if mutual else [way])
            returns = len(place.path) == 1 and (
                place.path[0] == way.back or (mutual and place.path[0] == way)
            )
            start = place.before.entities if place.before and returns else {}
            links = {link.end.id: link for link in reversed(found[:MOST_LINKS]) if link.end.id not in start}
            self._steps[place, way] = Place(
                {id_: link.end for id_, link in links.items()},
                (*place.path, way),
                place,
                links,
                place.truncated or len(found) > MOST_LINKS,
                place.besides_start or returns,
            )
        return self._steps[place, way]

    async def links(self, place: Place, ways: Sequence[Way]) -> list[Link]:
        there, ids = await self.ways(place), list(place.entities)
        found = [await self.graph.follow(self.owner, ids, w, MOST_LINKS + 1) for w in ways if w in there]
        return [link for links in found for link in links]

    async def kinds(self, place: Place) -> dict[str, set[str]]:
        """The roots of what each entity is said to be, by its labels or by facts such as `is_a`."""
        said = [(id_, kind) for id_, entity in place.entities.items() for kind in entity.kinds]
        typing = [w for w in await self.ways(place) if w.forward and spelt_out(w.relation) in _TYPING]
        said += [(link.start, link.end.name) for link in await self.links(place, typing)]
        kinds: dict[str, set[str]] = {}
        for id_, kind in said:
            kinds.setdefault(id_, set()).update(map(root, spelt_out(kind)))
        return kinds

    async def joins_like_things(self, place: Place, way: Way) -> bool:
        """Then direction is all that tells two meanings apart, as with `reports_to`."""
        reached = await self.step(place, way)
        return not reached.holds_figures and bool(await self.ways(place) & await self.ways(reached))
