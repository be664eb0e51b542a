"""The fields of OpenAI's requests that Moot does not act on. None is passed over in silence."""

from collections.abc import Mapping
from typing import Any

from moot_runtime.errors import Refused

UNUSED_HEADER = "x-moot-unused"

_LABELS = (
    *("user", "safety_identifier", "metadata", "store", "service_tier", "prediction"),
    *("prompt_cache_key", "prompt_cache_retention", "prompt_cache_options"),
)
"""They concern billing, bookkeeping or speed at OpenAI, and cannot change a reply."""
_DEFAULTS: dict[str, Any] = {
    "n": 1,
    "modalities": ["text"],
    "verbosity": "medium",
    "truncation": "auto",
    "include": ["reasoning.encrypted_content"],  # of reasoning items, and Moot's responses have none
}
"""Values that ask for nothing that Moot does not do. So does null."""
_EFFORT = "For more effort, ask for the model moot-deep."
_INSTEAD = {
    "n": "Send the request again with `Cache-Control: no-cache`.",
    "logprobs": "The run's state has a `confidence`.",
    "logit_bias": "Token IDs differ between the models of one run.",
    "functions": "Use `tools`.",
    "function_call": "Use `tool_choice`.",
    "reasoning_effort": _EFFORT,
    "reasoning": _EFFORT,
    "web_search_options": "For a search, ask for the model moot-research.",
    "background": 'Use /v1/runs with "wait": false.',
    "conversation": "Use `previous_response_id`.",
    "truncation": "The oldest turns are dropped when a conversation is too long for a model.",
}
_HARMLESS_IF_EMPTY = (
    *("logprobs", "top_logprobs", "logit_bias", "functions", "include", "background", "reasoning"),
    *("include_obfuscation", "context_management"),
)


def unused(extra: Mapping[str, Any] | None) -> dict[str, str]:
    """The header that names the labels among a request's undeclared fields. Any other field is refused."""
    given = {name: value for name, value in (extra or {}).items() if value is not None}
    for name, value in given.items():
        idle = (name in _HARMLESS_IF_EMPTY and not value) or _DEFAULTS.get(name) == value
        if not (idle or name in _LABELS):
            shown = name[:100].encode(errors="replace").decode()
            message = f"Moot cannot honour `{shown}`. {_INSTEAD.get(name, 'Leave it out.')}"
            raise Refused(400, "unsupported_parameter", message, shown)
    labels = [name for name in _LABELS if name in given]
    return {UNUSED_HEADER: ", ".join(labels)} if labels else {}
