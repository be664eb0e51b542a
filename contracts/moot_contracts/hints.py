"""What travels on core NATS. Any of it may be lost; the run log is the truth."""

from typing import Literal

from pydantic import Field

from moot_contracts.values import ServiceName, Token, ToolCall, Turn, Value, rare

CHUNK_STAGE = "chunk"
Channel = Literal["content", "reasoning"]


class Chunk(Value):
    """A piece of text being written. `content` is final; `reasoning` is a draft."""

    version: Literal[1] = 1
    channel: Channel
    writer: str = Field(description="The subject that the finished text will be stored on")
    attempt: int = Field(description="Differs each time that the work is begun")
    offset: int = Field(description="Code points of this attempt's text that came before")
    text: str
    call: ToolCall | None = rare(None, "The text, and so the offset, are of this call's arguments")


class Offer(Value):
    """What the planner knows about a branch."""

    description: str
    examples: tuple[str, ...] = ()
    streams: bool = Field(default=False, description="Asked alone, its text needs no checking")
    by_claim: bool = Field(default=False, description="It takes only what its own recogniser claims")
    bids: bool = Field(default=False, description="It holds knowledge, so the planner sends it an Enquiry")


class Enquiry(Value):
    """Does a branch hold anything, for this owner, that bears on the question?"""

    version: Literal[1] = 1
    owner: Token
    question: str
    earlier: tuple[Turn, ...] = Field(default=(), description="The last few turns, cut short")
    thorough: bool = Field(default=False, description="A slight chance is worth a task, as in `deep` mode")


class Bid(Value):
    """The reply to an Enquiry."""

    version: Literal[1] = 1
    strength: float = Field(default=0, ge=0, le=1, description="0 for nothing; from 0.5, a close match")


class Presence(Value):
    """A replica says that it is there, every few seconds and on a roll call."""

    version: Literal[1] = 1
    service: ServiceName
    replica: str
    offer: Offer | None = None
    leaving: bool = False
