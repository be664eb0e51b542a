"""What `/v1/responses` accepts, and how it becomes a conversation."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, Field, PrivateAttr, field_validator

from moot_contracts.values import Demands, Sampling, ToolCall, Turn
from moot_gateway import dialogue, fields
from moot_gateway.dialogue import CallId, ImageUrl, Name, Text
from moot_gateway.requests import MOST_TURNS, Asking, StreamOptions, TokenCount
from moot_runtime.errors import Refused


class InputText(BaseModel):
    type: Literal["input_text", "output_text"]
    text: Text


class InputImage(BaseModel):
    type: Literal["input_image"]
    image_url: ImageUrl
    detail: Name | None = None


def _as_parts(content: Any) -> Any:
    return [{"type": "input_text", "text": content}] if isinstance(content, str) else content


_Part = Annotated[InputText | InputImage, Field(discriminator="type")]
_FEW = Field(max_length=1000, fail_fast=True)


class MessageItem(BaseModel):
    type: Literal["message"]
    role: Literal["system", "developer", "user", "assistant"]
    content: Annotated[
        list[_Part], _FEW, BeforeValidator(_as_parts, json_schema_input_type=str | list[_Part])
    ]

    def turn(self) -> Turn:
        parts = [
            dialogue.TextPart(text=part.text)
            if isinstance(part, InputText)
            else dialogue.ImagePart(image_url=dialogue.Image(url=part.image_url, detail=part.detail))
            for part in self.content
        ]
        if self.role != "user" and any(isinstance(part, dialogue.ImagePart) for part in parts):
            raise Refused(400, "invalid_request", "Only a user message has images.", "input")
        return dialogue.ChatMessage(role=self.role, content=parts).turn()


class CallItem(dialogue.CalledFunction):
    type: Literal["function_call"]
    call_id: CallId

    def turn(self) -> Turn:
        call = ToolCall(id=self.call_id, name=self.name, arguments=self.arguments)
        return Turn(role="assistant", content="", tool_calls=(call,))


class ResultItem(BaseModel):
    type: Literal["function_call_output"]
    call_id: CallId
    output: Annotated[
        list[InputText], _FEW, BeforeValidator(_as_parts, json_schema_input_type=str | list[InputText])
    ]

    def turn(self) -> Turn:
        return Turn(role="assistant", content="\n".join(p.text for p in self.output), answers=self.call_id)


_Item = Annotated[MessageItem | CallItem | ResultItem, Field(discriminator="type")]


class FunctionTool(dialogue.Function):
    type: Literal["function"]


class FunctionChoice(dialogue.Named):
    type: Literal["function"]


class TextOptions(BaseModel, extra="allow"):
    format: dialogue.Format | None = None

    @field_validator("format", mode="before", json_schema_input_type=dict[str, Any] | None)
    @classmethod
    def _nested(cls, format: Any) -> Any:
        flat = isinstance(format, dict) and format.get("type") == "json_schema"
        return {"type": "json_schema", "json_schema": format} if flat else format


class ResponseRequest(Asking, extra="allow"):
    model: Text
    input: list[_Item] = Field(min_length=1, max_length=MOST_TURNS, fail_fast=True)
    instructions: Text | None = None
    previous_response_id: Name | None = None
    max_output_tokens: TokenCount | None = None
    stream: bool | None = False
    stream_options: StreamOptions | None = None
    store: bool | None = True
    text: TextOptions | None = None
    tools: Annotated[list[FunctionTool], Field(max_length=dialogue.MOST_TOOLS, fail_fast=True)] | None = None
    tool_choice: dialogue.Choice | FunctionChoice | None = None
    parallel_tool_calls: bool | None = None
    metadata: Annotated[dict[Name, Text], Field(max_length=16)] | None = None
    _earlier: Sequence[Turn] = PrivateAttr(default=())

    @field_validator("input", mode="before", json_schema_input_type=str | list[_Item])
    @classmethod
    def _as_items(cls, given: Any) -> Any:
        items = [{"role": "user", "content": given}] if isinstance(given, str) else given
        if not isinstance(items, list) or len(items) > MOST_TURNS:
            return items
        return [{"type": "message"} | item if isinstance(item, dict) else item for item in items]

    def unused(self) -> dict[str, str]:
        for options in filter(None, (self.text, self.stream_options)):
            fields.unused(options.model_extra)
        return fields.unused((self.model_extra or {}) | {"metadata": self.metadata})

    def continue_from(self, earlier: Sequence[Turn]) -> None:
        self._earlier = earlier

    def turns(self) -> list[Turn]:
        turns = [Turn(role="system", content=self.instructions, once=True)] if self.instructions else []
        turns += self._earlier
        for turn in (item.turn() for item in self.input):
            if turn.tool_calls and turns and turns[-1].role == "assistant" and not turns[-1].answers:
                turns[-1] = turns[-1].model_copy(
                    update={"tool_calls": turns[-1].tool_calls + turn.tool_calls}
                )
            else:
                turns.append(turn)
        return turns

    def sampling(self) -> Sampling:
        return Sampling(max_tokens=self.max_output_tokens, temperature=self.temperature, top_p=self.top_p)

    def demands(self) -> Demands:
        format = self.text.format if self.text else None
        return dialogue.demands([*(self.tools or ())], self.tool_choice, self.parallel_tool_calls, format)

    def echo(self) -> dict[str, Any]:
        """The fields that a response repeats."""
        same = {"model", "instructions", "previous_response_id", "max_output_tokens", "temperature", "top_p"}
        format = self.demands().response_format or {"type": "text"}
        shape = format.get("json_schema")
        return self.model_dump(include=same | {"tools", "tool_choice"}) | {
            **({} if self.tools else {"tools": []}),
            **({} if self.tool_choice else {"tool_choice": "auto"}),
            "parallel_tool_calls": self.parallel_tool_calls is not False,
            "store": self.store is not False,
            "metadata": self.metadata or {},
            "text": {"format": {"type": format["type"], **(shape if isinstance(shape, dict) else {})}},
        }
