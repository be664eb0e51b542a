"""What Ollama would take without complaint, and then leave out."""

import contextlib
import os

import httpx

from moot_runtime.errors import PromptTooLong, Unsupported
from moot_runtime.models import wire
from moot_runtime.models.seam import Prompt
from moot_runtime.settings import ModelSettings

_CHARACTERS_A_TOKEN = 4


async def check(settings: ModelSettings, context: int, prompt: Prompt) -> None:
    size = len(wire.beside_the_text(prompt)) + sum(len(turn.content) for turn in prompt.turns)
    if size > context * _CHARACTERS_A_TOKEN:
        raise PromptTooLong(
            f"The request is over the {context} tokens of {settings.name}; raise its `context` setting."
        )
    if any(turn.parts for turn in prompt.turns) and not await _sees(settings):
        raise Unsupported(f"The model {settings.name} takes no images.")


async def _sees(settings: ModelSettings) -> bool:
    base = settings.api_base or os.getenv("OLLAMA_API_BASE") or "http://localhost:11434"
    with contextlib.suppress(httpx.HTTPError, ValueError, KeyError, TypeError):  # the call itself will tell
        async with httpx.AsyncClient() as http:
            name = settings.name.partition("/")[2]
            shown = await http.post(f"{base.rstrip('/')}/api/show", json={"model": name})
        return "vision" in shown.json()["capabilities"]
    return True
