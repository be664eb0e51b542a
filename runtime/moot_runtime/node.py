"""What a service is made of. A node is an async function from a message and a Step to a message."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass
from typing import Any, Literal

from nats.aio.client import Client

from moot_contracts import subjects
from moot_contracts.hints import Bid, Enquiry, Offer
from moot_contracts.messages import Message, Result, Task
from moot_contracts.values import Turn
from moot_runtime.calls import Calls, Responder, bids_of
from moot_runtime.embeddings import Embedder
from moot_runtime.models.pool import Models
from moot_runtime.roster import Roster
from moot_runtime.settings import Settings
from moot_runtime.step import Step

Claim = Literal["exact", "partial", "likely"]
"""Strongest first. `exact`: code can answer the whole text. `partial`: it has read a task, but other words
remain. `likely`: the text is of the branch's kind. After either of those the branch may yet decline."""

Claimant = Callable[[str, Sequence[Turn]], Claim | None]
"""A branch's cheap test of a question, given the turns before it. The planner runs it in a thread."""


@dataclass(frozen=True)
class Node[M: Message]:
    consumes: type[M]
    handle: Callable[[M, Step], Awaitable[Message | None]]
    slots: int = 64
    """How many messages one replica works on at once."""
    share: float = 1
    """How much of the time that is left it may use, so that later stages get theirs."""
    due: Callable[[M], float | None] | None = None
    """Makes the node a timer, if it gives a time: the message waits in the log until then."""
    held: int | None = None
    """Bounds how many messages a timer holds at once; the rest wait their turn, in log order."""
    name: str = "*"
    """Narrows the subjects that it consumes."""
    takes: Callable[[M], bool] | None = None
    """Any other message is let go at once."""
    to_the_end: bool = False
    """Only the run's end relieves it of a message. Another node's outcome of that message does not."""

    @property
    def pattern(self) -> str:
        return subjects.pattern(self.consumes.stage, self.name)


@dataclass(frozen=True)
class Service:
    name: str
    nodes: Sequence[Node[Any]]
    offer: Callable[[], Offer] | None = None
    """Called for each announcement, so a branch may offer more as it learns what it can do."""
    lifespan: Callable[[], AbstractAsyncContextManager[object]] = nullcontext
    """Holds what the nodes need open, such as worker processes and connections."""
    models: Sequence[str] = ()
    """The models that a long-running process should load before it takes work."""
    embeds: bool = False
    """Likewise for the embedding model."""
    responders: Sequence[Responder[Any, Any]] = ()
    warm: Callable[[], Awaitable[None]] | None = None
    """Whatever else a long-running process should do before it takes work."""


@dataclass(frozen=True)
class Resources:
    """What a service's `build(name, resources)` is given."""

    settings: Settings
    embedder: Embedder
    roster: Roster
    claimants: Callable[[], dict[str, Claimant]]
    calls: Calls
    models: Models
    """For work that belongs to no run. A node calls models through its Step."""
    connection: Client
    """Only to be handed to the runtime's stores."""


def branch(
    name: str,
    handle: Callable[[Task, Step], Awaitable[Result]],
    offer: Callable[[], Offer],
    *,
    slots: int,
    models: Sequence[str] = (),
    lifespan: Callable[[], AbstractAsyncContextManager[object]] = nullcontext,
    bid: Callable[[Enquiry], Awaitable[Bid]] | None = None,
) -> Service:
    """A service that the planner can give tasks to. With `bid`, its offer must say `bids=True`."""
    nodes = [Node(Task, handle, slots=slots, name=f"{name}.*")]
    responders = [Responder(bids_of(name), bid)] if bid else []
    return Service(name, nodes, offer, lifespan, models, responders=responders)
