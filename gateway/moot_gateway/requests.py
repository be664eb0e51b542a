"""What the gateway accepts, and how it becomes a question."""

from abc import ABC, abstractmethod
from typing import Annotated, Any, Self

from pydantic import BaseModel, Field, field_validator, model_validator

from moot_contracts.values import Demands, Mode, Sampling, ServiceName, Turn
from moot_gateway import dialogue, fields
from moot_gateway.dialogue import ChatMessage, Text
from moot_runtime.errors import Refused
from moot_runtime.settings.table import LONGEST_DEADLINE

MODELS: dict[str, Mode] = {
    "moot": "auto",
    "moot-deep": "deep",
    "moot-research": "research",
    "moot-direct": "direct",
}

Penalty = Annotated[float, Field(ge=-2, le=2)]
TokenCount = Annotated[int, Field(ge=1, le=10_000_000)]


MOST_TURNS = 10_000
# Without fail_fast, a list of a million faults would cost seconds and gigabytes to describe.
Messages = Annotated[list[ChatMessage], Field(max_length=MOST_TURNS, fail_fast=True)]
_MOST_FIELDS = 100


class Asking(BaseModel, ABC):
    """What every way of asking has."""

    deadline_seconds: float | None = Field(default=None, gt=0, le=LONGEST_DEADLINE)
    without: list[ServiceName] = Field(default=[], max_length=100, description="Branches to leave out")
    temperature: float | None = Field(default=None, ge=0, le=2)
    top_p: float | None = Field(default=None, ge=0, le=1)

    @model_validator(mode="before")
    @classmethod
    def _few_fields(cls, body: Any) -> Any:
        if isinstance(body, dict) and len(body) > _MOST_FIELDS:
            raise ValueError(f"more than {_MOST_FIELDS} fields")
        return body

    @abstractmethod
    def turns(self) -> list[Turn]: ...

    @abstractmethod
    def sampling(self) -> Sampling: ...

    def demands(self) -> Demands:
        return Demands()


class Question(Asking):
    """The fields that `/v1/runs` shares with chat."""

    messages: Messages = []
    max_tokens: TokenCount | None = None
    max_completion_tokens: TokenCount | None = None
    frequency_penalty: Penalty | None = None
    presence_penalty: Penalty | None = None
    seed: int | None = Field(default=None, ge=-(2**63), lt=2**63)
    stop: Annotated[list[Annotated[str, Field(max_length=200)]], Field(max_length=16)] | None = None

    @field_validator("stop", mode="before", json_schema_input_type=str | list[str] | None)
    @classmethod
    def _as_list(cls, stop: Any) -> Any:
        return [stop] if isinstance(stop, str) else stop

    def turns(self) -> list[Turn]:
        return [message.turn() for message in self.messages]

    def sampling(self) -> Sampling:
        given = self.model_dump(include=set(Sampling.model_fields))
        stop = tuple(filter(None, self.stop or ())) or None
        return Sampling(**given | {"max_tokens": self.max_completion_tokens or self.max_tokens, "stop": stop})


class RunRequest(Question, extra="forbid"):
    query: Text | None = None
    mode: Mode = "auto"
    wait: bool = True

    @model_validator(mode="after")
    def _asks_once(self) -> Self:
        if (self.query is None) == (not self.messages):
            raise ValueError("give either `query` or `messages`")
        return self

    def turns(self) -> list[Turn]:
        return super().turns() if self.query is None else [Turn(role="user", content=self.query)]


class Feedback(BaseModel, extra="forbid", strict=True):
    good: bool


class StreamOptions(BaseModel, extra="allow"):
    include_usage: bool | None = False


class ChatRequest(Question, extra="allow"):
    model: Text = Field(json_schema_extra={"enum": list(MODELS)})
    messages: Messages = Field(min_length=1)
    stream: bool | None = False
    stream_options: StreamOptions | None = None
    response_format: dialogue.Format | None = None
    tools: Annotated[list[dialogue.Tool], Field(max_length=dialogue.MOST_TOOLS, fail_fast=True)] | None = None
    tool_choice: dialogue.Choice | dialogue.NamedChoice | None = None
    parallel_tool_calls: bool | None = None

    def unused(self) -> dict[str, str]:
        """Refuses a request whose reply would not be what the caller asked for."""
        fields.unused(self.stream_options.model_extra if self.stream_options else None)
        return fields.unused(self.model_extra)

    def demands(self) -> Demands:
        given = self.tool_choice
        choice = given.function if isinstance(given, dialogue.NamedChoice) else given
        functions = [tool.function for tool in self.tools or ()]
        return dialogue.demands(functions, choice, self.parallel_tool_calls, self.response_format)


def mode_of(model: str) -> Mode:
    if model not in MODELS:
        message = f"The model {model[:100]!r} does not exist. Moot serves {', '.join(MODELS)}."
        raise Refused(404, "model_not_found", message, "model")
    return MODELS[model]
