"""The graph branch as a service."""

import contextlib
from collections.abc import AsyncIterator

from moot_contracts.hints import Offer
from moot_runtime.graph.opening import open_graphs
from moot_runtime.node import Resources, Service, branch
from moot_services.graph.answering import Answerer
from moot_services.graph.likeness import Likeness
from moot_services.graph.reader import Reader

_OFFER = Offer(description="Follows relations between the user's own facts", by_claim=True, bids=True)


def build(name: str, resources: Resources) -> Service:
    settings, graphs = resources.settings.graph, open_graphs(resources.settings)
    likeness = Likeness(resources.embedder)
    answerer = Answerer(Reader(graphs, likeness, resources.settings.readable_by), likeness, settings)

    @contextlib.asynccontextmanager
    async def lifespan() -> AsyncIterator[None]:
        async with contextlib.AsyncExitStack() as stack:
            for graph in graphs:
                stack.push_async_callback(graph.aclose)
            yield

    return branch(
        name,
        answerer.handle,
        lambda: _OFFER,
        slots=16,
        models=[settings.model],
        lifespan=lifespan,
        bid=answerer.bid,
    )
