"""A prompt in the shape of OpenAI's protocol."""

import json
from typing import Any

from moot_contracts.values import Demands, ToolCall, Turn
from moot_runtime.models.fit import tokens, tokens_in
from moot_runtime.models.seam import Prompt


def body(model: str, prompt: Prompt, max_tokens: int | None) -> dict[str, Any]:
    """All but the caller's own demands. The prompt's `max_tokens` overrules the one given."""
    sent: dict[str, Any] = {
        "model": model,
        "messages": list(map(message, prompt.turns)),
        "stream": True,  # always: closing the stream is what stops a cancelled call
        "stream_options": {"include_usage": True},
        **({"max_tokens": max_tokens} if max_tokens else {}),
        **prompt.sampling.model_dump(mode="json", exclude_none=True),
    }
    if prompt.logprobs:
        sent |= {"logprobs": True, "top_logprobs": 1}
    if prompt.schema:
        schema = {"name": "reply", "schema": dict(prompt.schema)}
        sent["response_format"] = {"type": "json_schema", "json_schema": schema}
    return sent


def message(turn: Turn) -> dict[str, Any]:
    if turn.answers:
        return {"role": "tool", "tool_call_id": turn.answers, "content": turn.content}
    sent: dict[str, Any] = {"role": turn.role, "content": list(turn.parts) or turn.content}
    if turn.name:
        sent["name"] = turn.name
    if turn.tool_calls:
        sent |= {"content": turn.content or None, "tool_calls": list(map(tool_call, turn.tool_calls))}
    return sent


def tool_call(call: ToolCall) -> dict[str, Any]:
    return {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.arguments}}


def demanded(demands: Demands | None) -> dict[str, Any]:
    if demands is None:
        return {}
    sent: dict[str, Any] = {"response_format": demands.response_format}
    if demands.tools:
        named = {"type": "function", "function": {"name": demands.named}}
        sent |= {
            "tools": [{"type": "function", "function": tool} for tool in demands.tools],
            "tool_choice": named if demands.named else demands.tool_choice,
            "parallel_tool_calls": demands.parallel,
        }
    # A deep copy, since LiteLLM rewrites schemas in place for some providers.
    return {key: json.loads(json.dumps(value)) for key, value in sent.items() if value is not None}


def beside_the_text(prompt: Prompt) -> str:
    """What a model reads that is in no turn's content, images aside."""
    tools = prompt.demands.tools if prompt.demands else ()
    calls = (call.arguments for turn in prompt.turns for call in turn.tool_calls)
    return "".join([*map(json.dumps, tools), *calls])


def estimate(prompt: Prompt) -> int:
    return tokens_in(prompt.turns) + tokens(beside_the_text(prompt))
