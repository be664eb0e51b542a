"""How much a model can really read: as its server states, or else by sending it that much."""

import os
from collections.abc import Awaitable, Callable

import httpx
import jmespath

from moot.doctor.findings import Finding, fail, ok, warn
from moot_runtime.errors import ModelError, OutOfTime, PromptTooLong
from moot_runtime.local.server import LocalServer
from moot_runtime.models.fit import tokens_in
from moot_runtime.models.seam import Prompt, Reply, user
from moot_runtime.settings import ModelSettings

Ask = Callable[[Prompt], Awaitable[Reply]]

# llama.cpp's field, for one slot, and vLLM's.
_STATED = jmespath.compile("data[].[id, meta.n_ctx || max_model_len]")
_TRIED_UNASKED = 8192
"""A longer prompt costs real money or time."""
_FOR_THE_REPLY = 64
_STEP = 128
_CUT = 0.9
"""A back end that counts less than this share of a prompt has cut it."""


async def check(
    model: ModelSettings, local: LocalServer | None, assumed: int, ask: Ask, *, measure: bool
) -> Finding:
    if not measure and (stated := await _stated(model, local)):
        if stated < assumed:
            return _too_small(f"Its server gives a call {stated} tokens", stated, assumed)
        more = f". Set `context = {stated}` to use them all" if stated > assumed else ""
        return ok(f"Context: Moot uses {assumed} tokens, and its server states {stated}{more}")
    if not measure and assumed > _TRIED_UNASKED:
        return ok(f"Context: Moot uses {assumed} tokens. That was not tried; --measure sends so many")
    try:
        return await _measured(assumed, ask)
    except (ModelError, OutOfTime) as error:
        fix = "If the model is only slow, raise --timeout; if not, lower `context`."
        return warn(f"A prompt of nearly {assumed} tokens got no answer: {error}", fix)


async def _stated(model: ModelSettings, local: LocalServer | None) -> int | None:
    base, key = model.api_base, os.getenv(model.api_key_env or "")
    if local:
        address = await local.address()
        base, key = address["api_base"], address["api_key"]
    elif not model.api_key_env and model.name.startswith("openai/"):
        key = os.getenv("OPENAI_API_KEY")
    if not base or model.name.startswith("ollama"):  # Moot tells Ollama what context to use
        return None
    try:
        async with httpx.AsyncClient(timeout=10, trust_env=not local) as http:
            headers = {"Authorization": f"Bearer {key}"} if key else {}
            listing = (await http.get(f"{base.rstrip('/')}/models", headers=headers)).json()
    except httpx.HTTPError, ValueError:
        return None
    sizes = _STATED.search(listing) or []
    names = model.name, model.name.partition("/")[2]
    return next((n for name, n in sizes if isinstance(n, int) and (name in names or len(sizes) == 1)), None)


async def _measured(assumed: int, ask: Ask) -> Finding:
    """Two short prompts show what the template and a word cost in the model's own tokens."""
    bare, short = [(await ask(_filler(words))).usage.prompt_tokens for words in (0, _STEP)]
    estimates = [tokens_in(_filler(words).turns) for words in (0, _STEP)]
    counts = short > bare and [bare, short] != estimates
    per_word = (short - bare) / _STEP if counts else 1

    async def read(size: int) -> int | None:
        """The tokens that it counted in a prompt meant to have that many; None if it refused."""
        try:
            return (await ask(_filler(int((size - bare) / per_word)))).usage.prompt_tokens
        except PromptTooLong:
            return None

    most = assumed - _FOR_THE_REPLY
    if (counted := await read(most)) is None:
        least = _STEP
        while most - least > _STEP:
            middle = (least + most) // 2
            least, most = (least, middle) if await read(middle) is None else (middle, most)
        return _too_small(f"It refuses prompts beyond about {least} tokens", least, assumed)
    if not counts:
        text = f"It took a prompt of nearly {assumed} tokens, but counts none, so it may have cut it unseen."
        return warn(text, f"See that its server gives each call {assumed} tokens, or set `context`.")
    if counted < _CUT * most:
        return _too_small(f"It silently cut a prompt of {most} tokens to {counted}", counted, assumed)
    return ok(f"Context: Moot uses {assumed} tokens, and it read a prompt of {counted}")


def _filler(words: int) -> Prompt:
    return Prompt([user(f"Ignore these:{' the' * words}\nSay hello.")])


def _too_small(evidence: str, real: int, assumed: int) -> Finding:
    fix = f"Set `context = {real}` in its [models] table, or give its server more."
    return fail(f"{evidence}, but Moot assumes {assumed}.", fix)
