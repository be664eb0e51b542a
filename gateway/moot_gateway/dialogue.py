"""Messages, tools and reply formats, as OpenAI's chat protocol has them."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, Field, JsonValue, field_validator, model_validator
from pydantic_core import to_json

from moot_contracts.values import Demands, ToolCall, Turn
from moot_runtime.errors import Refused

_IMAGE = re.compile(r"data:image/[\w.+-]+;base64,.|https://[^/\s]", re.IGNORECASE | re.DOTALL)


def _storable(value: dict[str, JsonValue]) -> dict[str, JsonValue]:
    try:
        to_json(value)
    except ValueError:
        raise ValueError("holds half a surrogate pair") from None
    return value


def _image(url: str) -> str:
    """A back end fetches what it is given, so `file:` and plain `http:` would reach into its network."""
    if not _IMAGE.match(url):
        raise ValueError("an image is a data:image/…;base64 URL or an https URL")
    return url


# Any constraint makes pydantic refuse half a surrogate pair, which JSON allows and UTF-8 cannot store.
Text = Annotated[str, Field(min_length=0)]
Name = Annotated[str, Field(min_length=1, max_length=256)]
CallId = Annotated[str, Field(min_length=1, max_length=65_536)]
"""Some providers keep a signed record of the model's reasoning in it."""
Schema = Annotated[dict[str, JsonValue], AfterValidator(_storable)]
ImageUrl = Annotated[Text, AfterValidator(_image)]
MOST_TOOLS = 1024


class TextPart(BaseModel):
    type: Literal["text"] = "text"
    text: Text


class Image(BaseModel):
    url: ImageUrl
    detail: Name | None = None


class ImagePart(BaseModel):
    type: Literal["image_url"] = "image_url"
    image_url: Image


Part = Annotated[TextPart | ImagePart, Field(discriminator="type")]


class CalledFunction(BaseModel):
    name: Name
    arguments: Text


class Call(BaseModel):
    id: CallId
    type: Literal["function"] = "function"
    function: CalledFunction


class ChatMessage(BaseModel):
    """Other fields are what clients copy back from replies, such as `reasoning_content`, and are dropped."""

    role: Literal["system", "developer", "user", "assistant", "tool"]
    content: list[Part] = Field(
        default=[], max_length=1000, fail_fast=True, description="A string, or a list of parts"
    )
    name: Annotated[Text, Field(max_length=256)] | None = None
    tool_calls: Annotated[list[Call], Field(max_length=MOST_TOOLS, fail_fast=True)] | None = None
    tool_call_id: CallId | None = None
    audio: None = None
    function_call: None = None

    @field_validator("content", mode="before", json_schema_input_type=str | list[Part] | None)
    @classmethod
    def _as_parts(cls, content: Any) -> Any:
        return (
            [{"type": "text", "text": content or ""}]
            if content is None or isinstance(content, str)
            else content
        )

    @model_validator(mode="after")
    def _suits_its_role(self) -> Self:
        if self.role == "tool" and not self.tool_call_id:
            raise ValueError("a tool message needs `tool_call_id`")
        if self.tool_calls and self.role != "assistant":
            raise ValueError("only an assistant message has `tool_calls`")
        if self._has_images and self.role != "user":
            raise ValueError("only a user message has images")
        return self

    @property
    def _has_images(self) -> bool:
        return any(isinstance(part, ImagePart) for part in self.content)

    def turn(self) -> Turn:
        text = "\n".join(part.text for part in self.content if isinstance(part, TextPart))
        if self.role == "tool":
            return Turn(role="assistant", content=text, answers=self.tool_call_id)
        return Turn(
            role="system" if self.role == "developer" else self.role,
            content=text,
            name=self.name or None,
            parts=tuple(p.model_dump(exclude_none=True) for p in self.content) if self._has_images else (),
            tool_calls=tuple(ToolCall(id=c.id, **c.function.model_dump()) for c in self.tool_calls or ()),
        )


class Named(BaseModel):
    name: Name


class Function(Named):
    description: Text | None = None
    parameters: Schema | None = None
    strict: bool | None = None


class Tool(BaseModel):
    type: Literal["function"]
    function: Function


class NamedChoice(BaseModel):
    type: Literal["function"]
    function: Named


class Shape(Named):
    description: Text | None = None
    schema_: Schema | None = Field(default=None, alias="schema")
    strict: bool | None = None


class Format(BaseModel):
    type: Literal["text", "json_object", "json_schema"]
    json_schema: Shape | None = None

    @model_validator(mode="after")
    def _has_its_schema(self) -> Self:
        if (self.type == "json_schema") != bool(self.json_schema):
            raise ValueError("the type json_schema, and no other, comes with a named schema")
        return self


Choice = Literal["auto", "none", "required"]


def demands(
    functions: list[Function], choice: Choice | Named | None, parallel: bool | None, format: Format | None
) -> Demands:
    named = choice.name if isinstance(choice, Named) else None
    if named and all(function.name != named for function in functions):
        raise Refused(400, "invalid_request", f"{named!r} is not among `tools`.", "tool_choice")
    if choice == "required" and not functions:
        raise Refused(400, "invalid_request", "A tool call is required, but there are no `tools`.", "tools")
    wanted = format if format and format.type != "text" else None
    return Demands(
        tools=tuple(f.model_dump(include=set(Function.model_fields), exclude_none=True) for f in functions),
        tool_choice="required" if isinstance(choice, Named) else choice,
        named=named,
        parallel=parallel,
        response_format=wanted.model_dump(by_alias=True, exclude_none=True) if wanted else None,
    )
