"""Reads a request to add sources: files in a multipart form, or one text in JSON. Names are never paths."""

import re
from collections import Counter
from contextlib import AsyncExitStack
from typing import Annotated

from fastapi import Request
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError
from starlette.datastructures import FormData, UploadFile

from moot_gateway.access import is_upload
from moot_gateway.intake import Upload
from moot_runtime.errors import Refused, describe
from moot_runtime.sources.formats import format_of

MOST_FILES = 1000

_HOW = 'Send files as multipart parts called "file" (curl -F file=@x.pdf), or JSON with "name" and "text".'


def _one_line(text: str) -> str:
    if re.search(r"[\x00-\x1f\x7f-\x9f]", text) or (text and not text.strip()):
        raise ValueError("it may not be blank, or hold control characters")
    return text


class Options(BaseModel):
    model_config = ConfigDict(extra="forbid")

    wait: bool = True
    facts: bool = False
    """Has the model extract facts from documents."""


class _Label(BaseModel):
    name: Annotated[str, Field(min_length=1, max_length=1000), AfterValidator(_one_line)]
    origin: Annotated[str, Field(max_length=2000), AfterValidator(_one_line)] = ""


class _Text(_Label, Options):
    text: str


_STRINGS = {"type": "array", "items": {"type": "string"}}
_FORM = {
    "type": "object",
    "required": ["file"],
    "properties": {
        "file": {"type": "array", "items": {"type": "string", "format": "binary"}, "maxItems": MOST_FILES},
        "name": _STRINGS,
        "origin": _STRINGS,
        **Options.model_json_schema()["properties"],
    },
}
OPENAPI = {
    "required": True,
    "content": {
        "multipart/form-data": {"schema": _FORM},
        "application/json": {"schema": _Text.model_json_schema()},
    },
}


async def read(request: Request, cleanup: AsyncExitStack, query: Options) -> tuple[list[Upload], Options]:
    """Options in the body go before those in the query."""
    try:
        if is_upload(request.headers):
            form = request.form(max_files=MOST_FILES, max_fields=2 * MOST_FILES + 2)
            files, options = _from_form(await cleanup.enter_async_context(form))
        elif request.headers.get("content-type", "").lower().startswith("application/json"):
            options = _Text.model_validate_json(await request.body())
            files = [_from_text(options)]
        else:
            raise _invalid(_HOW)
    except ValidationError as error:
        raise _invalid(describe(error)) from None
    return files, query.model_copy(update=options.model_dump(include={"wait", "facts"}, exclude_unset=True))


def _from_text(body: _Text) -> Upload:
    async def text() -> bytes:
        return body.text.encode()

    format = format_of(body.name)
    return Upload(body.name, body.origin, "text" if format in (None, "pdf", "word") else format, text)


def _from_form(form: FormData) -> tuple[list[Upload], Options]:
    parts = [part for part in form.getlist("file") if isinstance(part, UploadFile)]
    if not parts or len(parts) < len(form.getlist("file")):
        raise _invalid(_HOW)
    options = Options.model_validate({k: v for k, v in form.items() if k not in ("file", "name", "origin")})
    names = form.getlist("name") or [part.filename or "" for part in parts]
    origins = form.getlist("origin") or [""] * len(parts)
    if not len(parts) == len(names) == len(origins):
        raise _invalid('Give "name" and "origin" once for each file, or not at all.')
    files = []
    for part, name, origin in zip(parts, names, origins, strict=True):
        label = _Label.model_validate({"name": name, "origin": origin})
        format = format_of(label.name) or format_of(part.filename or "")
        files.append(Upload(label.name, label.origin, format, part.read))
    name, count = Counter(file.name for file in files).most_common(1)[0]
    if count > 1:
        raise _invalid(f'{count} files are called {name!r}. Give each a "name" of its own.')
    return files, options


def _invalid(message: str) -> Refused:
    return Refused(400, "invalid_request", message)
