"""The values that messages are made of."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, JsonValue

Mode = Literal["auto", "deep", "research", "direct"]
Outcome = Literal["completed", "partial", "failed", "cancelled"]
Finish = Literal["stop", "length", "deadline"]
Probability = Annotated[float, Field(ge=0, le=1)]

# These end up in subjects, so they may hold no wildcard, space or stray dot.
Token = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,64}$")]
ServiceName = Annotated[str, Field(pattern=r"^(expert\.)?[a-z][a-z0-9_-]{0,39}$")]


class Value(BaseModel):
    """Frozen, and blind to fields it does not know, so that a newer writer breaks no reader."""

    model_config = ConfigDict(frozen=True, extra="ignore")


def rare(default: Any, description: str) -> Any:
    """A field that few messages use, and that is written only by those."""
    return Field(default=default, description=description, exclude_if=lambda value: value == default)


class ToolCall(Value):
    """A call of one of the caller's own tools, which the caller runs."""

    id: str
    name: str
    arguments: str = ""


class Demands(Value):
    """What the caller asks of a reply, besides text. In direct mode, that reply gets no footer."""

    tools: tuple[dict[str, JsonValue], ...] = Field(default=(), description="OpenAI's function objects")
    tool_choice: Literal["auto", "none", "required"] | None = None
    named: str | None = Field(default=None, description="The one tool that is required")
    parallel: bool | None = None
    response_format: dict[str, JsonValue] | None = None


class Turn(Value):
    role: Literal["system", "user", "assistant"]
    content: str
    name: str | None = rare(None, "The speaker's")
    parts: tuple[dict[str, JsonValue], ...] = rare((), "With images: OpenAI's content parts, text included")
    tool_calls: tuple[ToolCall, ...] = rare((), "Those that the assistant made")
    answers: str | None = rare(None, "The tool call whose result this is. The role is then assistant.")
    once: bool = rare(False, "Instructions that a continuation of the conversation leaves out")
    demands: Demands | None = rare(None, "On the last turn, so that they are stored and erased with it")


class Conversation(Value):
    """The turns so far, or the name of the stored body that holds them when they are long."""

    turns: tuple[Turn, ...] = ()
    stored: str | None = None


class Sampling(Value):
    """The caller's wishes for the model calls that write the answer."""

    max_tokens: int | None = None
    temperature: float | None = None
    top_p: float | None = None
    frequency_penalty: float | None = None
    presence_penalty: float | None = None
    seed: int | None = None
    stop: tuple[str, ...] | None = None


class Run(Value):
    """What every message says about its run. Times are seconds since the epoch."""

    id: Token
    owner: Token
    mode: Mode
    accepted_at: float
    deadline: float
    sampling: Sampling = Sampling()


class Lookup(Value):
    """The terms on which a run goes to the cache."""

    by: float = Field(description="When the planner stops waiting for the cache")
    max_age: float | None = Field(default=None, description="The oldest answer that will do, in seconds")
    store: bool = Field(default=True, description="Later runs may be given this one's answer")


class Filing(Value):
    """Where the cache keeps a run."""

    scope: Token = Field(description="A digest of all but the question that decides the answer")
    key: Token = Field(description="A digest of the scope and the question")
    sources: int = Field(description="The version of the owner's sources before the run began")


class Match(Value):
    """The earlier run whose answer the cache gave."""

    run: Token
    question: str = Field(description="As it was asked then; only the start of a long one")
    answered_at: float
    similarity: float | None = Field(default=None, description="The cosine; null for the very same text")


class Usage(Value):
    model_calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0

    def __add__(self, other: Usage) -> Usage:
        return Usage(
            model_calls=self.model_calls + other.model_calls,
            prompt_tokens=self.prompt_tokens + other.prompt_tokens,
            completion_tokens=self.completion_tokens + other.completion_tokens,
        )


class Visit(Value):
    """One node's work on a run."""

    node: str
    start: float
    end: float
    outcome: str = "ok"
    usage: Usage = Usage()
    notes: tuple[str, ...] = ()
    traceparent: str | None = None


class Failure(Value):
    code: str
    message: str


class Confidence(Value):
    value: Probability
    basis: str = Field(description="exact, agreement, logprobs or stated; several are joined by +")


class Assignment(Value):
    """One branch's share of a plan."""

    id: Token
    branch: ServiceName
    part: int = Field(default=0, description="Index into the plan's parts")
    after: Token | None = Field(default=None, description="Stands by: begun only if that one gives no answer")


class Plan(Value):
    parts: tuple[str, ...] = Field(
        default=(), description="The question's separate parts; empty when it is taken whole"
    )
    assignments: tuple[Assignment, ...] = Field(min_length=1)
    route: str = Field(
        description="What chose it: direct, research, claim, bid, embedding, judge or fallback"
    )
    live: bool = Field(default=False, description="The last branch, and no other, streams to the user")


class Source(Value):
    """Something that was really retrieved, and that a text may cite by number."""

    kind: str = Field(description="web, document or fact")
    title: str = Field(description="Of the page or document; for a fact, the fact")
    url: str | None = None
    file: str | None = Field(default=None, description="The name that the user's source is listed under")
    page: int | None = None
    text: str = Field(default="", description="The passage that is relied on")
    cited: bool = Field(default=False, description="In a run's ending: the answer cites it")


class Finding(Value):
    """What became of one assignment."""

    assignment: Assignment
    status: Literal["answered", "declined", "failed", "missing"]
    text: str = ""
    exact: bool = Field(default=False, description="Computed by code; nothing may overrule it")
    finish: Finish = "stop"
    confidence: Confidence | None = None
    deliberated: bool = Field(default=False, description="Reasoned out already, so thinking adds nothing")
    conclusive: bool = Field(
        default=False, description="Copied from the user's facts, or settled by a vote, so it has no rivals"
    )
    guess: bool = rare(False, "Conclusive against experts, but not against the user's other sources")
    caveat: str | None = Field(default=None, description="A limit that the user must be told of")
    failure: Failure | None = None
    detail: dict[str, JsonValue] = Field(default_factory=dict, description="The branch's own record")
    sources: tuple[Source, ...] = Field(
        default=(),
        description="What `text` cites as [1] and so on. In Evidence, numbers run on across findings.",
    )
    raw: bool = Field(default=False, description="Material for an answer, which the merger has yet to write")
    worded: bool = Field(
        default=False, description="A model wrote it from its sources, so it must be checked"
    )
    verbatim: bool = rare(False, "A program reads it, so it is the whole answer and nothing is added")
    tool_calls: tuple[ToolCall, ...] = rare((), "For the caller to run; only when verbatim")


class Thought(Value):
    """Step-by-step reasoning about a part whose findings were not convincing."""

    part: int
    text: str
    finish: Finish = "stop"
    confidence: Confidence | None = None


class Evidence(Value):
    """All that an answer is written from."""

    plan: Plan
    findings: tuple[Finding, ...]
    confidences: tuple[Confidence | None, ...] = Field(default=(), description="One for each part")
    thoughts: tuple[Thought, ...] = ()


class Section(Value):
    """The answer to one part."""

    part: int
    text: str
    origin: Literal["exact", "copied", "merged"]
    finish: Finish = "stop"


class Objection(Value):
    part: int
    reason: str


class CheckedClaim(Value):
    """One statement of a draft that was written from sources."""

    part: int
    text: str
    verdict: str = Field(description="supported, unsupported or unchecked")
    by: str = Field(description="code or judge")
    evidence: str = Field(default="", description="The passages that it was held against")
    reason: str | None = None


class Critique(Value):
    verdict: Literal["exact", "supported", "disputed", "unchecked"]
    objections: tuple[Objection, ...] = ()
    revised: bool = False
    claims: tuple[CheckedClaim, ...] = ()
