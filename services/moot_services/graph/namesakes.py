"""Whether a question may be about something else that has the name of the graph's entity."""

import re

from moot_runtime.graph.facts import Fact
from moot_runtime.text.words import words
from moot_services.graph.likeness import Likeness
from moot_services.graph.readings import Reading
from moot_services.graph.walk import Walk

_IDENTIFIER = re.compile(r"_|[^\W\d]-?\d")
_MOST_FACTS = 3


async def identity(question: str, reading: Reading, walk: Walk, likeness: Likeness) -> list[Fact] | None:
    """None if nothing else can be meant."""
    return await _telling_apart(reading, walk) if await _may_be_meant(question, reading, likeness) else None


async def _may_be_meant(question: str, reading: Reading, likeness: Likeness) -> bool:
    """The name is one that the world uses, and nothing else in the question points to the user's facts.

    A second relation or entity that fits the graph does point there. So does a name such as `ledger`, which
    the graph and an asker who otherwise uses capitals both write without one.
    """
    name = reading.mention.name
    fits_further = len(reading.place.path) > 1 or reading.confirms
    local = _IDENTIFIER.search(name) or (name.islower() and name in question and question[0].isupper())
    return not (fits_further or local) and await likeness.are_well_known(words(name))


async def _telling_apart(reading: Reading, walk: Walk) -> list[Fact]:
    """A few other facts about the entity, from which a reader can see which one it is."""
    start = reading.place
    while start.before:
        start = start.before
    ways = sorted(await walk.ways(start) - set(reading.place.path), key=lambda way: (not way.forward, way))
    ids = list(start.entities)
    links = [await walk.graph.follow(walk.owner, ids, way, 1) for way in ways[:_MOST_FACTS]]
    return [link.fact for found in links for link in found]
