"""From a question to the readings of it that the owner's graphs allow. No language model is involved."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from moot_contracts.values import Turn
from moot_runtime.errors import MootError
from moot_runtime.graph.store import Graph
from moot_services.graph import followups, search, ties
from moot_services.graph.followups import Version
from moot_services.graph.likeness import Likeness
from moot_services.graph.linking import mentions
from moot_services.graph.moves import Moves
from moot_services.graph.readings import Reading
from moot_services.graph.vouching import Witness
from moot_services.graph.walk import Walk
from moot_services.graph.wording import Unfit

Sharers = Callable[[str], Sequence[str]]


@dataclass(frozen=True)
class Choice:
    question: str
    """As it stands alone."""
    readings: Sequence[Reading]
    """The likeliest first, each with a different answer."""
    settled: bool
    """There is one, and code can vouch for each of its steps."""
    followed_up: bool
    walk: Walk
    witness: Witness


class Reader:
    def __init__(self, graphs: Sequence[Graph], likeness: Likeness, sharers: Sharers = lambda _: ()) -> None:
        """The first graph is Moot's own store, the only one whose facts an owner can share."""
        self._graphs, self._likeness, self._sharers = graphs, likeness, sharers

    async def read(self, owner: str, question: str, earlier: Sequence[Turn]) -> Choice:
        """Raises Unfit, or the fault of a graph that might have held the answer."""
        unsettled: list[Choice] = []
        faults: list[MootError] = []
        reasons: list[Unfit] = []
        shared = [Walk(self._graphs[0], other) for other in self._sharers(owner) if other != owner]
        for walk in [*(Walk(graph, owner) for graph in self._graphs), *shared]:
            try:
                choice = await self._in_graph(walk, question, earlier)
            except Unfit as reason:
                reasons.append(reason)
            except MootError as fault:
                faults.append(fault)
            else:
                if choice.settled:
                    return choice
                unsettled.append(choice)
        if unsettled:
            return unsettled[0]
        raise faults[0] if faults else reasons[-1]

    async def _in_graph(self, walk: Walk, question: str, earlier: Sequence[Turn]) -> Choice:
        relations = await walk.graph.relations(walk.owner)
        if not relations:
            raise Unfit("The graph holds no facts.")
        vocabulary = ties.vocabulary(tuple(relations))
        own = Version(question, await mentions(walk.graph, walk.owner, question))
        versions = [own, *await followups.versions(walk.graph, walk.owner, question, earlier)]
        reason = Unfit("The question names nothing that is in the graph.")
        witness = Witness(walk, self._likeness)
        for guessing in (False, True):
            for version in (each for each in versions if each.mentions):
                try:
                    starts = search.openings(version.text, version.mentions, vocabulary)
                except Unfit as unfit:
                    reason = unfit
                    continue
                moves = Moves(walk, vocabulary, self._likeness, guessing=guessing)
                readings, settled = await witness.sift(await search.cheapest(starts, moves))
                if readings:
                    return Choice(version.text, readings, settled, version is not own, walk, witness)
                reason = Unfit("No path in the graph fits the whole question.")
        raise reason
