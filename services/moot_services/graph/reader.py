"""From a question to the readings of it that the owner's graphs allow. No language model is involved."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from moot_contracts.values import Turn
from moot_runtime.errors import MootError
from moot_runtime.graph.store import Graph
from moot_services.graph import followups, gist, search, ties
from moot_services.graph.followups import Version
from moot_services.graph.likeness import Likeness
from moot_services.graph.linking import mentions
from moot_services.graph.moves import Moves
from moot_services.graph.nearby import Nearby, find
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

    @property
    def sure(self) -> bool:
        return self.settled and not self.readings[0].loose


class Reader:
    def __init__(self, graphs: Sequence[Graph], likeness: Likeness, sharers: Sharers = lambda _: ()) -> None:
        """The first graph is Moot's own store, the only one whose facts an owner can share."""
        self._graphs, self._likeness, self._sharers = graphs, likeness, sharers

    async def read(self, owner: str, question: str, earlier: Sequence[Turn]) -> Choice:
        """Raises Unfit, or the fault of a graph that might have held the answer."""
        unsettled: list[Choice] = []
        faults: list[MootError] = []
        reasons: list[Unfit] = []
        for walk in self._walks(owner):
            try:
                choice = await self._in_graph(walk, question, earlier)
            except Unfit as reason:
                reasons.append(reason)
            except MootError as fault:
                faults.append(fault)
            else:
                if choice.sure:
                    return choice
                unsettled.append(choice)
        if unsettled:
            return unsettled[0]
        raise faults[0] if faults else reasons[-1]

    async def nearby(self, owner: str, question: str) -> Nearby | None:
        for walk in self._walks(owner):
            found = await walk.graph.relations(walk.owner) and await find(walk, question, self._likeness)
            if found and (found.promising or found.ours):
                return found
        return None

    def _walks(self, owner: str) -> list[Walk]:
        shared = [Walk(self._graphs[0], other) for other in self._sharers(owner) if other != owner]
        return [*(Walk(graph, owner) for graph in self._graphs), *shared]

    async def _in_graph(self, walk: Walk, question: str, earlier: Sequence[Turn]) -> Choice:
        relations = await walk.graph.relations(walk.owner)
        if not relations:
            raise Unfit("The graph holds no facts.")
        vocabulary, witness = ties.vocabulary(tuple(relations)), Witness(walk, self._likeness)
        own = Version(question, await mentions(walk.graph, walk.owner, question, self._likeness))
        versions = [own, *await followups.versions(walk.graph, walk.owner, question, earlier, self._likeness)]
        try:
            choice = await self._by_grammar(versions, walk, vocabulary, witness)
        except Unfit:
            if found := await _by_gist(own, walk, vocabulary, witness):
                return found
            raise
        whole = choice.settled and not await witness.unvouched(choice.readings[0])
        return choice if whole else await _by_gist(own, walk, vocabulary, witness) or choice

    async def _by_grammar(
        self, versions: Sequence[Version], walk: Walk, vocabulary: ties.Vocabulary, witness: Witness
    ) -> Choice:
        """The first version is the question as it was asked."""
        reason = Unfit("The question names nothing that is in the graph.")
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
                    return Choice(version.text, readings, settled, version is not versions[0], walk, witness)
                reason = Unfit("No path in the graph fits the whole question.")
        raise reason


async def _by_gist(
    asked: Version, walk: Walk, vocabulary: ties.Vocabulary, witness: Witness
) -> Choice | None:
    try:
        start = search.openings(asked.text, asked.mentions, vocabulary)[0]
    except Unfit:
        return None
    reading = await gist.read(start, walk, vocabulary)
    return Choice(asked.text, [reading], True, False, walk, witness) if reading else None
