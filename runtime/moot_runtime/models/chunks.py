"""What Moot reads of a streamed reply in OpenAI's protocol."""

from pydantic import AliasChoices, BaseModel, ConfigDict, Field


class _Part(BaseModel):
    model_config = ConfigDict(from_attributes=True, coerce_numbers_to_str=True)


class Function(_Part):
    name: str | None = None
    arguments: str | None = None


class CallDelta(_Part):
    index: int | None = None
    id: str | None = None
    function: Function | None = None


class Delta(_Part):
    content: str | None = None
    reasoning: str | None = Field(None, validation_alias=AliasChoices("reasoning_content", "reasoning"))
    tool_calls: list[CallDelta] | None = None


class Scored(_Part):
    logprob: float | None = None


class Logprobs(_Part):
    content: list[Scored] | None = None


class Choice(_Part):
    delta: Delta | None = None
    logprobs: Logprobs | None = None
    finish_reason: str | None = None


class Counts(_Part):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class StreamChunk(_Part):
    choices: list[Choice] | None = None
    usage: Counts | None = None
    error: object = None

    @property
    def last(self) -> bool:
        """Of the text. The counts may follow."""
        return any(choice.finish_reason for choice in self.choices or ())
