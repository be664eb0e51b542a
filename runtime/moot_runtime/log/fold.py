"""Folds a run's messages into the state that users see."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Any

from moot_contracts.messages import (
    Asked,
    Drafted,
    Ended,
    Joined,
    Merge,
    Message,
    Missed,
    Planned,
    Researched,
    Result,
    Task,
    Think,
)
from moot_contracts.state import HistoryEntry, RunState
from moot_contracts.values import Finding, Turn, Usage
from moot_runtime import flow
from moot_runtime.models.seam import query_of

_BRANCH_FIELDS = {
    "research": "research_result",
    "math": "math_result",
    "tools": "mcp_result",
    "graph": "graph_result",
}
_HANDLED_BY = {
    Asked: "planner",
    Missed: "planner",
    Result: "aggregator",
    Think: "thinking",
    Merge: "merger",
    Drafted: "critic",
}


def until_the_end(messages: Sequence[Message]) -> list[Message]:
    """Whatever was stored after the end is no part of the run, so that its state never changes."""
    before = list(takewhile(lambda message: not isinstance(message, Ended), messages))
    return [*before, *messages[len(before) : len(before) + 1]]


def fold(asked: Asked, turns: Sequence[Turn], messages: Sequence[Message]) -> RunState:
    messages = until_the_end(messages)
    visits = [message.visit for message in messages if message.visit]
    agent = None if isinstance(messages[-1], Ended) else _current_agent(messages)
    fields: dict[str, Any] = {"status": "running", "current_agent": agent}
    findings: tuple[Finding, ...] = ()
    joined = False
    for message in messages:
        match message:
            case Planned():
                fields["plan"] = message.plan
            case Researched():
                fields["research_result"] = message.detail
            case Result() if not joined:
                findings += (message.finding,)
            case Joined():
                findings, joined = message.evidence.findings, True
            case Merge():
                fields["thinking_result"] = message.evidence.thoughts or None
            case Ended():
                fields |= _ending(message)
    return RunState(
        id=asked.run.id,
        mode=asked.run.mode,
        created_at=asked.run.accepted_at,
        deadline=asked.run.deadline,
        messages=tuple(turns),
        query=query_of(turns),
        worker_results=findings or None,
        agent_history=tuple(HistoryEntry.model_validate(visit, from_attributes=True) for visit in visits),
        usage=sum((visit.usage for visit in visits if visit.usage.model_calls), Usage()),
        notes=tuple(dict.fromkeys(f"{visit.node}: {note}" for visit in visits for note in visit.notes)),
        trace_id=asked.trace_id,
        **fields | _by_branch(findings),
    )


def _ending(ended: Ended) -> dict[str, Any]:
    return {
        "status": ended.status,
        "ended_at": ended.at,
        "final_answer": ended.answer,
        "tool_calls": ended.tool_calls,
        "finish": ended.finish if ended.answer is not None else None,
        "confidence": ended.confidence,
        "cache_hit": ended.match is not None,
        "cache_match": ended.match,
        "critique": ended.critique,
        "sources": tuple(source.model_dump(mode="json") for source in ended.sources),
        "missing": ended.missing,
        "error": ended.failure,
    }


def _by_branch(findings: Sequence[Finding]) -> dict[str, Any]:
    """A branch's own field shows its first finding; `worker_results` has them all."""
    return {
        field: {**finding.detail, **finding.model_dump(mode="json", include={"status", "text", "exact"})}
        for finding in reversed(findings)
        if (field := _BRANCH_FIELDS.get(finding.assignment.branch))
    }


def _current_agent(messages: Sequence[Message]) -> str | None:
    stored = {message.subject for message in messages}
    waiting = [message for message in messages if flow.outcome(message) not in stored]
    if any(isinstance(message, Asked) and message.lookup for message in waiting):
        return flow.CACHE
    joined = any(isinstance(message, Joined) for message in messages)
    if not joined and (tasks := [message for message in waiting if isinstance(message, Task)]):
        return tasks[0].assignment.branch
    return next((name for m in reversed(waiting) if (name := _HANDLED_BY.get(type(m)))), None)
