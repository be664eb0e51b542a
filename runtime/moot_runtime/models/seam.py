"""What a node may ask of a language model, and what it gets back."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from moot_contracts.hints import Channel
from moot_contracts.values import Confidence, Demands, Finish, Sampling, ToolCall, Turn, Usage

Listener = Callable[[Channel | ToolCall, str], Awaitable[None]]
"""Hears each piece of text, or of a tool call's arguments."""


@dataclass(frozen=True)
class Prompt:
    turns: Sequence[Turn]
    sampling: Sampling = field(default_factory=Sampling)
    schema: Mapping[str, Any] | None = None
    """A JSON Schema for the reply. Not every back end enforces it, so say it in words too."""
    logprobs: bool = False
    demands: Demands | None = None
    """The caller's own. They are never dropped: a back end that refuses them raises Unsupported."""
    whole: bool = False
    """The turns are the caller's own request, which is refused rather than cut to fit."""
    preamble: int | None = None
    """Only a tool call is wanted. Text is held back until one begins; this many characters end the call."""
    astray: Callable[[str], bool] | None = None
    """Is shown the text from time to time, and can end the call as if at its limit of tokens."""


@dataclass(frozen=True)
class Reply:
    text: str
    finish: Finish = "stop"
    usage: Usage = field(default_factory=Usage)
    confidence: Confidence | None = None
    """The geometric mean of the tokens' probabilities, where they were asked for and given."""
    caveat: str | None = None
    """What the user must be told, such as that their last turn was cut to fit."""
    notes: tuple[str, ...] = ()
    """What the run's state should say, such as that a fallback stood in."""
    tool_calls: tuple[ToolCall, ...] = ()


class Model(Protocol):
    async def room(self, reply_tokens: int | None) -> int:
        """How many tokens a prompt may have, beside a reply of that many."""

    async def complete(self, prompt: Prompt, *, until: float, listener: Listener | None = None) -> Reply:
        """At `until`, returns the text so far, or raises OutOfTime if there is none."""


def system(content: str) -> Turn:
    return Turn(role="system", content=content)


def user(content: str) -> Turn:
    return Turn(role="user", content=content)


def assistant(content: str) -> Turn:
    return Turn(role="assistant", content=content)


def instructed(instructions: str, turns: Sequence[Turn]) -> list[Turn]:
    """Moot's instructions first, so that back ends can reuse the prefix, then the caller's own.

    They share one system turn, because many chat templates refuse a second.
    """
    given = [instructions, *(turn.content for turn in turns if turn.role == "system")]
    joined = "\n\n".join(filter(None, given))
    return ([system(joined)] if joined else []) + [turn for turn in turns if turn.role != "system"]


def last_question(turns: Sequence[Turn]) -> int:
    """The index of the last user turn."""
    return max((index for index, turn in enumerate(turns) if turn.role == "user"), default=0)


def query_of(turns: Sequence[Turn]) -> str:
    return next((turn.content for turn in reversed(turns) if turn.role == "user"), "")


def focused(turns: Sequence[Turn], part: str | None) -> list[Turn]:
    """The whole conversation, led on to one part of its last question."""
    if part is None:
        return list(turns)
    return [*turns, assistant("I will take one question at a time. Which one now?"), user(part)]
