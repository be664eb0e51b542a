"""The model's part: it picks a tool and points at the arguments. Neither needs tool calling."""

import json
from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, RootModel

from moot_contracts.values import Confidence, Sampling
from moot_runtime.models.fit import cut
from moot_runtime.models.replies import find_json
from moot_runtime.models.seam import Prompt, assistant, system, user
from moot_runtime.step import Step
from moot_services.tools.arguments import Schema, copied
from moot_services.tools.catalog import Tool

_NONE = "none"
_QUESTION_TOKENS = 400
_PICK = f'You pick the tool that answers a request, or "{_NONE}" if no tool does. Reply with JSON only.'
_FILL = "You fill in a tool's arguments. Copy each value from the request. Reply with JSON only."
_WORKED = (
    ({"date_add": "May 2, 2020 plus 9 days"}, "Did it snow 9 days after May 2, 2020?", _NONE),
    (
        {"convert_units": "3 yards in meters"},
        "I need 3 yards of cloth. What is that in metres?",
        "convert_units",
    ),
)


class _Choice(BaseModel):
    tool: str


class _Arguments(RootModel[dict[str, Any]]):
    pass


async def pick(
    step: Step, model: str, question: str, options: Mapping[str, str]
) -> tuple[str | None, Confidence | None]:
    """`options` says what each tool would do. Returns one of its keys, or None."""
    turns = [system(_PICK)]
    for shown, asked, answer in _WORKED:
        turns += [user(_menu(shown, asked)), assistant(json.dumps({"tool": answer}))]
    schema = {
        "type": "object",
        "properties": {"tool": {"type": "string", "enum": [*options, _NONE]}},
        "required": ["tool"],
        "additionalProperties": False,
    }
    prompt = Prompt([*turns, user(_menu(options, question))], Sampling(temperature=0), schema, logprobs=True)
    reply = await step.ask(model, prompt)
    choice = find_json(reply.text, _Choice)
    name = (choice.tool if choice else reply.text).strip("`\"' \n")
    return name if name in options else None, reply.confidence


async def fill(step: Step, model: str, question: str, tool: Tool, form: Schema) -> dict[str, Any] | None:
    """None if a required argument is not in the question."""
    parts = form["properties"]
    if all(len(part.get("enum", ())) == 1 and name in form["required"] for name, part in parts.items()):
        return {name: part["enum"][0] for name, part in parts.items()}
    lines = [
        f"- {name}{' (optional)' * (name not in form['required'])}: {_wanted(parts[name])}" for name in parts
    ]
    request = "\n".join([f"Tool {tool.name}: {tool.summary}", *lines, f"Request: {_shown(question)}"])
    reply = await step.ask(model, Prompt([system(_FILL), user(request)], Sampling(temperature=0), form))
    said = find_json(reply.text, _Arguments)
    arguments: dict[str, Any] | None = copied(said.root if said else {}, form, question)
    return arguments


def _menu(options: Mapping[str, str], question: str) -> str:
    return "\n".join(
        [f"Request: {_shown(question)}", "Tools:", *(f"- {n}: {does}" for n, does in options.items())]
    )


def _shown(question: str) -> str:
    return cut(question, _QUESTION_TOKENS)


def _wanted(schema: Schema) -> str:
    if "items" in schema:
        return f"a list, each {_wanted(schema['items'])}"
    if "properties" in schema:
        return (
            "{" + "; ".join(f"{name}: {_wanted(part)}" for name, part in schema["properties"].items()) + "}"
        )
    options = f"one of {json.dumps(schema['enum'][:20], ensure_ascii=False)}" if "enum" in schema else "text"
    return f"{options}. {schema['description']}".strip()
