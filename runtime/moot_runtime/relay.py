"""Hands a caller's own request to the default model, and makes up for what its back end cannot do."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from pydantic import JsonValue, RootModel

from moot_contracts.values import Demands, Sampling, ToolCall, Turn
from moot_runtime.errors import ModelError, OutOfTime, PromptTooLong, Unsupported
from moot_runtime.models.exchanges import has_exchanges, in_words
from moot_runtime.models.progress import call_id
from moot_runtime.models.replies import find_json
from moot_runtime.models.seam import Prompt, Reply, instructed
from moot_runtime.step import Step

MODEL = "default"
_PREAMBLE = 500
"""Characters that a model may write before a tool call. After that it is taken to have chosen none."""
_JSON = "Reply with one JSON object and nothing else."
_PICK = 'Pick the function to call next. Reply as JSON: {"name": …}. The functions are:'
_FILL = "Reply with the arguments for a call of this function, as one JSON object and nothing else."

_Object = RootModel[dict[str, JsonValue]]


def demands_of(turns: Sequence[Turn]) -> Demands | None:
    return turns[-1].demands if turns else None


async def chosen_call(turns: Sequence[Turn], sampling: Sampling, step: Step) -> Reply | None:
    """The model's reply if it calls one of the caller's tools. Otherwise none of its text is shown."""
    prompt = Prompt(turns, sampling, demands=demands_of(turns), whole=True, preamble=_PREAMBLE)
    try:
        reply = await step.ask(MODEL, prompt, show="content")
    except (ModelError, OutOfTime) as error:
        if error.transient and step.will_retry:
            raise
        step.notes.append(f"the request's tools were not offered: {error}")
        return None
    return reply if reply.tool_calls else None


async def relay(turns: Sequence[Turn], demands: Demands, sampling: Sampling, step: Step) -> Reply:
    if demands.tool_choice == "required":
        return await _required_call(turns, demands, sampling, step)
    tooled, formatted = bool(demands.tools) or has_exchanges(turns), bool(demands.response_format)
    if not (tooled or formatted or _has_images(turns)):  # housekeeping, which is better cut than refused
        return await step.ask(MODEL, Prompt(turns, sampling), show="content")
    # First as it came; then with the format, the tools, or both put into words.
    *ways, last = product((False, True)[: 1 + tooled], (False, True)[: 1 + formatted])
    for toolless, wordy in ways:
        try:
            return await _ask(turns, demands, sampling, step, toolless=toolless, wordy=wordy)
        except Unsupported as error:
            step.notes.append(f"the request was put into words: {error}")
    return await _ask(turns, demands, sampling, step, toolless=last[0], wordy=last[1])


async def _ask(
    turns: Sequence[Turn], demands: Demands, sampling: Sampling, step: Step, *, toolless: bool, wordy: bool
) -> Reply:
    if toolless:
        turns, demands = in_words(turns), Demands(response_format=demands.response_format)
    if not wordy:
        return await step.ask(MODEL, Prompt(turns, sampling, demands=demands, whole=True), show="content")
    described: Any = (demands.response_format or {}).get("json_schema") or {}
    schema = described.get("schema") or {}
    turns = instructed(f"{_JSON} Its JSON Schema: {json.dumps(schema)}" if schema else _JSON, turns)
    demands = demands.model_copy(update={"response_format": None})
    reply = await step.ask(MODEL, Prompt(turns, sampling, demands=demands, whole=True))
    if reply.tool_calls or reply.finish != "stop":
        return reply
    return replace(reply, text=_json_in(reply, schema, "`response_format`"))


async def _required_call(turns: Sequence[Turn], demands: Demands, sampling: Sampling, step: Step) -> Reply:
    """Where the back end has no tools, or ignores `tool_choice`, the call is written under a schema."""
    prompt = Prompt(turns, sampling, demands=demands, whole=True, preamble=_PREAMBLE)
    try:
        if (reply := await step.ask(MODEL, prompt, show="content")).tool_calls:
            return reply
        step.notes.append("the model made no tool call, so it was asked for one as JSON")
    except (Unsupported, PromptTooLong) as error:
        step.notes.append(f"the tool call was asked for as JSON: {error}")
    turns, tools = in_words(turns), {str(tool["name"]): tool for tool in demands.tools}
    name = demands.named or await _pick(tools, turns, step)
    given = tools[name].get("parameters")
    schema = given if isinstance(given, dict) and given else {"type": "object", "properties": {}}
    asked = instructed(f"{_FILL}\n{json.dumps(tools[name], ensure_ascii=False)}", turns)
    reply = await step.ask(MODEL, Prompt(asked, sampling, schema, whole=True))
    arguments = _json_in(reply, schema, f"the call of {name}") if reply.finish == "stop" else reply.text
    return replace(reply, text="", tool_calls=(ToolCall(id=call_id(), name=name, arguments=arguments),))


async def _pick(tools: Mapping[str, Mapping[str, JsonValue]], turns: Sequence[Turn], step: Step) -> str:
    if len(tools) == 1:
        return next(iter(tools))
    listed = "".join(f"\n- {name}: {tool.get('description') or ''}" for name, tool in tools.items())
    schema = {"type": "object", "properties": {"name": {"enum": list(tools)}}, "required": ["name"]}
    prompt = Prompt(instructed(_PICK + listed, turns), Sampling(temperature=0), schema, whole=True)
    name = json.loads(_json_in(await step.ask(MODEL, prompt), schema, "`tool_choice`"))["name"]
    if not isinstance(name, str) or name not in tools:
        raise ModelError("A tool call is required, and the model named none of the request's tools.")
    return name


def _json_in(reply: Reply, schema: Any, purpose: str) -> str:
    """Only required keys are checked: a caller's whole schema could take any time to apply."""
    found = find_json(reply.text, _Object)
    value = found.root if found else {} if "{}" in "".join(reply.text.split()) else None
    required = schema.get("required") if isinstance(schema, dict) else None
    keys = map(str, required) if isinstance(required, list) else ()
    if value is None or any(key not in value for key in keys):
        raise ModelError(f"The model did not write the JSON for {purpose}, and its back end cannot make it.")
    return json.dumps(value, ensure_ascii=False).encode(errors="backslashreplace").decode()


def _has_images(turns: Sequence[Turn]) -> bool:
    return any(turn.parts for turn in turns)
