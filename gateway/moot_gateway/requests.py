"""What the gateway accepts, and how it becomes a question."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Field, field_validator, model_validator

from moot_contracts.values import Mode, Sampling, ServiceName, Turn
from moot_runtime.errors import Refused
from moot_runtime.settings.table import LONGEST_DEADLINE

MODELS: dict[str, Mode] = {
    "moot": "auto",
    "moot-deep": "deep",
    "moot-research": "research",
    "moot-direct": "direct",
}

# Any constraint makes pydantic refuse half a surrogate pair, which JSON allows and UTF-8 cannot store.
Text = Annotated[str, Field(min_length=0)]
Penalty = Annotated[float, Field(ge=-2, le=2)]
TokenCount = Annotated[int, Field(ge=1, le=10_000_000)]


class ContentPart(BaseModel):
    type: Literal["text"]
    text: Text


class ChatMessage(BaseModel):
    role: Literal["system", "developer", "user", "assistant"]
    content: list[ContentPart] = Field(
        default=[], max_length=1000, fail_fast=True, description="A string, or a list of text parts"
    )

    @field_validator("content", mode="before", json_schema_input_type=str | list[ContentPart] | None)
    @classmethod
    def _as_parts(cls, content: Any) -> Any:
        return (
            [{"type": "text", "text": content or ""}]
            if content is None or isinstance(content, str)
            else content
        )

    def turn(self) -> Turn:
        role = "system" if self.role == "developer" else self.role
        return Turn(role=role, content="\n".join(part.text for part in self.content))


# Without fail_fast, a list of a million faults would cost seconds and gigabytes to describe.
Messages = Annotated[list[ChatMessage], Field(max_length=10_000, fail_fast=True)]
_MOST_FIELDS = 100


class Question(BaseModel):
    """The fields that both ways of asking share."""

    messages: Messages = []
    deadline_seconds: float | None = Field(default=None, gt=0, le=LONGEST_DEADLINE)
    without: list[ServiceName] = Field(default=[], max_length=100, description="Branches to leave out")
    max_tokens: TokenCount | None = None
    max_completion_tokens: TokenCount | None = None
    temperature: float | None = Field(default=None, ge=0, le=2)
    top_p: float | None = Field(default=None, ge=0, le=1)
    frequency_penalty: Penalty | None = None
    presence_penalty: Penalty | None = None
    seed: int | None = Field(default=None, ge=-(2**63), lt=2**63)
    stop: Annotated[list[Annotated[str, Field(max_length=200)]], Field(max_length=16)] | None = None

    @model_validator(mode="before")
    @classmethod
    def _few_fields(cls, body: Any) -> Any:
        if isinstance(body, dict) and len(body) > _MOST_FIELDS:
            raise ValueError(f"more than {_MOST_FIELDS} fields")
        return body

    @field_validator("stop", mode="before", json_schema_input_type=str | list[str] | None)
    @classmethod
    def _as_list(cls, stop: Any) -> Any:
        return [stop] if isinstance(stop, str) else stop

    def turns(self) -> list[Turn]:
        return [message.turn() for message in self.messages]

    def sampling(self) -> Sampling:
        given = self.model_dump(include=set(Sampling.model_fields))
        return Sampling(
            **given | {"max_tokens": self.max_completion_tokens or self.max_tokens, "stop": self.stop or None}
        )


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


class StreamOptions(BaseModel):
    include_usage: bool | None = False


class ChatRequest(Question):
    model: Text
    messages: Messages = Field(min_length=1)
    stream: bool | None = False
    stream_options: StreamOptions | None = None
    n: int | None = None
    logprobs: bool | None = None
    response_format: dict[str, Any] | None = None
    tool_choice: str | dict[str, Any] | None = None

    def mode(self) -> Mode:
        """Refuses a request whose reply would not be what the caller asked for."""
        unmet = {
            "n": self.n not in (None, 1),
            "logprobs": self.logprobs,
            "response_format": (self.response_format or {}).get("type", "text") != "text",
            "tool_choice": self.tool_choice not in (None, "auto", "none"),
        }
        for name, asked in unmet.items():
            if asked:
                raise Refused(
                    400, "unsupported_parameter", f"Moot cannot honour this value of `{name}`.", name
                )
        return mode_of(self.model)


def mode_of(model: str) -> Mode:
    if model not in MODELS:
        message = f"The model {model[:100]!r} does not exist. Moot serves {', '.join(MODELS)}."
        raise Refused(404, "model_not_found", message, "model")
    return MODELS[model]
