"""The messages of the run log, in the order in which a run writes them."""

import time
from typing import Any, ClassVar, Literal

from pydantic import Field, JsonValue

from moot_contracts import subjects
from moot_contracts.values import (
    Assignment,
    CheckedClaim,
    Conversation,
    Critique,
    Evidence,
    Failure,
    Filing,
    Finding,
    Finish,
    Lookup,
    Match,
    Objection,
    Outcome,
    Plan,
    Probability,
    Run,
    Section,
    ServiceName,
    Source,
    Token,
    ToolCall,
    Value,
    Visit,
    rare,
)


class Message(Value):
    stage: ClassVar[str]

    version: Literal[1] = 1
    run: Run
    round: int = Field(default=0, ge=0)
    visit: Visit | None = Field(default=None, description="The work that produced this message")

    @property
    def name(self) -> str:
        return subjects.UNNAMED

    @property
    def subject(self) -> str:
        return subjects.subject(self.run.id, self.stage, self.name, self.round)


class Asked(Message):
    """A question was accepted."""

    stage = "asked"

    conversation: Conversation
    without: tuple[ServiceName, ...] = Field(default=(), description="Branches to leave out")
    fingerprint: str = Field(default="", description="Tells a repeated request from a reused key")
    trace_id: str | None = None
    lookup: Lookup | None = Field(default=None, description="Null if the run goes straight to the planner")


class Held(Message):
    """The cache waits for another run of the same question."""

    stage = "held"

    behind: Token
    until: float = Field(description="When the planner stops waiting for the cache")


class Missed(Message):
    """The cache has no answer, or did not reply in time."""

    stage = "missed"

    conversation: Conversation
    without: tuple[ServiceName, ...] = ()
    filing: Filing | None = Field(default=None, description="Null if the answer is not to be kept")

    @classmethod
    def of(cls, asked: Asked, filing: Filing | None = None) -> Missed:
        return cls(run=asked.run, conversation=asked.conversation, without=asked.without, filing=filing)


class Planned(Message):
    """The planner chose branches. Stored before its tasks, which follow from it."""

    stage = "planned"

    conversation: Conversation
    plan: Plan
    closes_at: float = Field(description="When the aggregator stops waiting for branches")


class Task(Message):
    """Answer a question, or one part of it."""

    stage = "task"

    conversation: Conversation
    assignment: Assignment
    question: str | None = Field(default=None, description="The part to answer; null for the last turn")
    live: bool = Field(default=False, description="Stream the text as the run's final content")
    closes_at: float

    @property
    def name(self) -> str:
        return f"{self.assignment.branch}.{self.assignment.id}"

    def answered(self, text: str, **fields: Any) -> Result:
        """`fields` are those of a Finding."""
        return self._result(status="answered", text=text, **fields)

    def declined(self, reason: str, **fields: Any) -> Result:
        """This is no task for the branch. If no other answers the part, the thinking step will."""
        return self._result(status="declined", failure=Failure(code="declined", message=reason), **fields)

    def failed(self, failure: Failure, **fields: Any) -> Result:
        return self._result(status="failed", failure=failure, **fields)

    def _result(self, **fields: Any) -> Result:
        return Result(run=self.run, finding=Finding(assignment=self.assignment, **fields))


class Began(Message):
    """A branch is about to do something that must not be done twice."""

    stage = "began"

    task: str
    token: str = Field(description="Random, so that the writer can tell its own message from a rival's")

    @property
    def name(self) -> str:
        return self.task


class Researched(Message):
    """A round of research, counted from 1, is done. A later worker goes on from it."""

    stage = "researched"

    task: Token
    detail: dict[str, JsonValue] = Field(description="All that is known so far")

    @property
    def name(self) -> str:
        return self.task


class Result(Message):
    """A branch finished, or gave up."""

    stage = "result"

    finding: Finding

    @property
    def name(self) -> str:
        return self.finding.assignment.id


class Joined(Message):
    """All results are in, or time is up. Whoever stores it first has done the join."""

    stage = "joined"

    conversation: Conversation
    evidence: Evidence
    unsure: tuple[int, ...] = Field(default=(), description="Parts under the confidence threshold")


class Think(Message):
    """Reason step by step about the unsure parts."""

    stage = "think"

    conversation: Conversation
    evidence: Evidence
    unsure: tuple[int, ...]


class Merge(Message):
    """Write the answer. In round 1 it carries the draft that the critic sent back."""

    stage = "merge"

    conversation: Conversation
    evidence: Evidence
    rejected: tuple[Section, ...] = ()
    objections: tuple[Objection, ...] = ()
    claims: tuple[CheckedClaim, ...] = ()


class Drafted(Message):
    """The merger wrote an answer, which nobody has checked."""

    stage = "drafted"

    conversation: Conversation
    evidence: Evidence
    sections: tuple[Section, ...]
    claims: tuple[CheckedClaim, ...] = Field(default=(), description="The verdicts on the draft before")


class Ended(Message):
    """The one terminal message, shared by completion, failure, cancellation and erasing."""

    stage = "ended"

    status: Outcome
    at: float = Field(default_factory=time.time)
    answer: str | None = None
    finish: Finish = "stop"
    confidence: Probability | None = None
    critique: Critique | None = None
    sources: tuple[Source, ...] = Field(default=(), description="Those cited, from [1] on, then the others")
    missing: tuple[str, ...] = Field(default=(), description="Services that the answer lacks")
    failure: Failure | None = None
    erased: bool = Field(default=False, description="A tombstone: nothing else of the run is kept")
    match: Match | None = Field(default=None, description="Set if the answer came from the cache")
    tool_calls: tuple[ToolCall, ...] = rare((), "For the caller to run")


class Rated(Message):
    """The owner's feedback. It may come after the end, and is no part of the run's state."""

    stage = "rated"

    good: bool

    @property
    def name(self) -> str:
        return "good" if self.good else "bad"


STAGES: dict[str, type[Message]] = {
    kind.stage: kind
    for kind in (
        *(Asked, Held, Missed, Planned, Task, Began, Researched, Result),
        *(Joined, Think, Merge, Drafted, Ended, Rated),
    )
}
