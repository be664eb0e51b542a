"""Reaches an OpenAI-compatible server on this machine directly.

Such a model shares its cores with Moot. LiteLLM would slow every token, and has nothing to translate.
"""

import re
from collections.abc import AsyncGenerator
from typing import Any

import aiohttp
from pydantic import ValidationError

from moot_runtime.models.chunks import StreamChunk
from moot_runtime.models.refusals import Refusal
from moot_runtime.settings import ModelSettings

_HERE = re.compile(r"http://(localhost|127\.0\.0\.1|\[::1\])(:\d+)?(/[^?#]*)?")
_OPENAIS_OWN = re.compile(r"gpt-|\bo\d")
"""Behind a proxy, these still need LiteLLM to rename and drop parameters."""
_LONGEST_EVENT = 8 * 2**20


def reaches(settings: ModelSettings) -> bool:
    plain = settings.name.startswith("openai/") and not _OPENAIS_OWN.search(settings.name)
    return bool(settings.local_source or (plain and _HERE.fullmatch(settings.api_base or "")))


async def stream(body: dict[str, Any], api_base: str, api_key: str) -> AsyncGenerator[StreamChunk]:
    """Each call has a connection of its own: llama.cpp may close an idle one just as it is used again."""
    try:
        async with aiohttp.request(
            "POST",
            f"{api_base.rstrip('/')}/chat/completions",
            json=body,
            headers={"Authorization": f"Bearer {api_key}"},
            timeout=aiohttp.ClientTimeout(),
            read_bufsize=_LONGEST_EVENT // 2,
        ) as response:
            if not response.ok:
                raise Refusal.of(await response.text(errors="replace"), response.status)
            whole = False
            async for line in response.content:
                field, _, data = line.partition(b":")
                if field != b"data" or not (data := data.strip()):
                    continue
                if data == b"[DONE]":
                    return
                chunk = StreamChunk.model_validate_json(data)
                if chunk.error:
                    raise Refusal.of(data.decode(), 500)
                whole = whole or chunk.last
                yield chunk
            if not whole:
                raise Refusal("It sent no whole stream of chat completion chunks.", 502)
    except aiohttp.ClientError as error:
        raise Refusal(f"Connection error. {error}", 500) from None
    except ValidationError:
        raise Refusal("It sent something other than a chat completion chunk.", 502) from None
