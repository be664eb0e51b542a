"""Turns a back end's error into one that names its cause and its fix."""

import contextlib
import json
import re
from typing import Self
from urllib.parse import urlsplit

from moot_runtime.errors import ModelError, ModelUnavailable, PromptTooLong, Unsupported
from moot_runtime.observing.secrecy import scrubbed
from moot_runtime.settings import ModelSettings

REFUSALS = (400, 422, 501)
_TOO_LONG = re.compile(r"context[ _](size|length|window)|too many tokens|prompt is too long", re.IGNORECASE)
_WRAPPING = re.compile(r"(litellm\.\w+|\w+(Error|Exception))(: | - )")
_CANNOT = re.compile(r"not support|unsupported|requires --jinja|required for image input", re.IGNORECASE)
"""llama.cpp and Ollama say some of these with status 500."""


class Refusal(Exception):
    """What a back end said in place of a reply, with its HTTP status."""

    def __init__(self, said: str, status: int) -> None:
        super().__init__(said)
        self.status = status

    @classmethod
    def of(cls, body: str, status: int) -> Self:
        """From an error in OpenAI's shape, whose code may be a status, or else from any text."""
        with contextlib.suppress(ValueError):
            match json.loads(body):
                case {"error": {"message": str(said), "code": int(code)}} if 400 <= code < 600:
                    return cls(said, code)
                case {"error": {"message": str(said), "param": str(parameter)}}:
                    return cls(f"{said} ({parameter})", status)
                case {"error": {"message": str(said)}} | {"error": str(said)} | {"message": str(said)}:
                    return cls(said, status)
        return cls(body or f"status {status}", status)


def explain(error: Refusal, settings: ModelSettings, key: str | None, *, relayed: bool) -> ModelError:
    """`relayed` says that the request was the caller's own, and so may be at fault."""
    status = error.status
    said = scrubbed(_WRAPPING.sub("", str(error)).strip().partition("\n")[0], [key])[:400]
    base = settings.api_base
    model = settings.name + (f" at {urlsplit(base).netloc.rpartition('@')[2]}" if base else "")
    if status in (400, 413) and _TOO_LONG.search(said):
        fix = "" if relayed else "; lower its `context` setting"
        return PromptTooLong(f"The prompt is too long for {model}{fix}: {said}")
    if status in (401, 403):
        return ModelError(f"The back end of {model} did not accept the API key (status {status}).")
    if status == 404:
        return ModelError(f"The back end does not know the model {model}; check its name and URL: {said}")
    if relayed and (status in REFUSALS or (status == 500 and _CANNOT.search(said))):
        return Unsupported(f"The model {model} refused the request: {said}")
    if status in (408, 409, 429) or status >= 500:
        return ModelUnavailable(f"The model {model} is unreachable or unavailable: {said}")
    return ModelError(f"The model {model} refused the request: {said}")
