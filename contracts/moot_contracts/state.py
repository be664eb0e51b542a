"""A run as users see it: folded from its messages, and stored as a snapshot once it has ended."""

from typing import Literal

from pydantic import Field, JsonValue

from moot_contracts.values import (
    Conversation,
    Critique,
    Failure,
    Finding,
    Finish,
    Match,
    Mode,
    Outcome,
    Plan,
    Thought,
    ToolCall,
    Turn,
    Usage,
    Value,
    rare,
)

SNAPSHOT_STAGE = "snapshot"
QUERY_IN_SUMMARY = 200


class HistoryEntry(Value):
    node: str
    start: float
    end: float
    outcome: str


class RunSummary(Value):
    id: str
    status: Literal["running"] | Outcome
    mode: Mode
    created_at: float
    ended_at: float | None = None
    query: str
    usage: Usage = Usage()


class RunState(RunSummary):
    deadline: float
    messages: tuple[Turn, ...]
    plan: Plan | None = None
    worker_results: tuple[Finding, ...] | None = Field(default=None, description="Of every branch")
    research_result: dict[str, JsonValue] | None = None
    math_result: dict[str, JsonValue] | None = None
    mcp_result: dict[str, JsonValue] | None = None
    graph_result: dict[str, JsonValue] | None = None
    thinking_result: tuple[Thought, ...] | None = None
    final_answer: str | None = None
    tool_calls: tuple[ToolCall, ...] = rare((), "Of the caller's own tools, for the caller to run")
    finish: Finish | None = None
    confidence: float | None = None
    cache_hit: bool = False
    cache_match: Match | None = None
    critique: Critique | None = None
    sources: tuple[dict[str, JsonValue], ...] = ()
    missing: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    error: Failure | None = None
    current_agent: str | None = None
    agent_history: tuple[HistoryEntry, ...] = ()
    trace_id: str | None = None


class Snapshot(Value):
    """A finished run in one read. With no state it is the tombstone of an erased one."""

    version: Literal[1] = 1
    owner: str
    state: RunState | None = None
    conversation: Conversation | None = Field(
        default=None, description="A long one, by reference; the state then has only the start of its query"
    )


class CacheEntry(Value):
    """The run that answers a question, or is about to."""

    version: Literal[1] = 1
    run: str
    deadline: float


class IndexPage(Value):
    """Runs of one owner, oldest first, and the stream sequence of the page before."""

    version: Literal[1] = 1
    runs: tuple[str, ...]
    previous: int
