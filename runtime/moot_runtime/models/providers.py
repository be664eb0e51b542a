"""The one module that calls LiteLLM, through which every provider is reached."""

import logging
import os
from collections.abc import AsyncGenerator, Collection
from functools import cache
from typing import Any, NamedTuple

from moot_runtime.errors import ModelError
from moot_runtime.models.chunks import StreamChunk
from moot_runtime.models.refusals import Refusal
from moot_runtime.settings import ModelSettings

_SELF_HOSTED = ("ollama", "ollama_chat", "hosted_vllm", "lm_studio", "llamafile")
_PENALTIES = ("frequency_penalty", "presence_penalty")


class Route(NamedTuple):
    provider: str
    name: str
    context: int


@cache
def _litellm() -> Any:
    """Takes seconds and much memory, so it is imported only by a process that calls a provider."""
    os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "True")  # or it fetches a price list
    os.environ.setdefault("LITELLM_MODE", "PRODUCTION")  # or it loads any .env file that it finds
    import litellm

    litellm.suppress_debug_info = True
    litellm.disable_hf_tokenizer_download = True
    litellm.drop_params = True
    logging.getLogger("LiteLLM").setLevel(logging.CRITICAL)  # its errors quote prompts; ours replace them
    return litellm


def route(settings: ModelSettings) -> Route:
    """Slow the first time: call it in a thread."""
    litellm, name, context = _litellm(), settings.name, settings.assumed_context
    prefix, slash, rest = name.partition("/")
    if slash and prefix in litellm.provider_list:
        name, provider = rest, prefix
    elif settings.api_base:
        provider = "openai"
    elif not (provider := litellm.model_cost.get(name, {}).get("litellm_provider")):
        raise ModelError(
            f"The model name {name!r} names no LiteLLM provider. Write it as ollama_chat/NAME, "
            "openai/NAME and so on, or as local/OWNER/REPO for Moot to run it from Hugging Face."
        )
    # A model that the user serves may have been given far less room than its makers state.
    if not (settings.context or settings.api_base or provider in _SELF_HOSTED):
        known = litellm.model_cost.get(settings.name) or litellm.model_cost.get(name, {})
        context = known.get("max_input_tokens") or context
    return Route(provider, name, context)


def dropped(to: Route, parameters: Collection[str]) -> list[str]:
    """Those that LiteLLM leaves out, since the provider does not have them."""
    if not parameters or to.provider.startswith("ollama"):
        return []
    known = _litellm().get_supported_openai_params(to.name, to.provider) or parameters
    return [name for name in parameters if name not in known]


async def stream(
    to: Route, body: dict[str, Any], api_base: str | None, api_key: str | None, seconds: float
) -> AsyncGenerator[StreamChunk]:
    sent = body | {"model": f"{to.provider}/{to.name}", "api_base": api_base, "api_key": api_key}
    if to.provider.startswith("ollama"):
        # LiteLLM would drop one penalty, and send the other as `repeat_penalty`, which has another scale.
        sent |= {"num_ctx": to.context, "allowed_openai_params": list(_PENALTIES)}
        sent |= {"repeat_penalty": 1} if "frequency_penalty" in sent else {}
    try:
        chunks = await _litellm().acompletion(**sent, max_retries=0, timeout=seconds)
        try:
            async for chunk in chunks:
                yield StreamChunk.model_validate(chunk)
        finally:
            await chunks.aclose()
    except _litellm().exceptions.openai.OpenAIError as error:
        raise Refusal(str(error), getattr(error, "status_code", None) or 500) from None
