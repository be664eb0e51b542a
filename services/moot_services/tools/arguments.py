"""Narrows a tool's schema to values from the user's text, and holds a model's reply to that."""

import json
import re
from collections.abc import Iterator
from typing import Any

from moot_services.tools.catalog import Tool
from moot_services.tools.reading.leftover import asks_yes_or_no, off_topic
from moot_services.tools.reading.mentions import Mentions
from moot_services.tools.reading.numbers import NUMBER, in_digits, value

Schema = dict[str, Any]

_DEPTH = 4
_OPTIONAL_SHOWN = 8
_WHOLE_TEXTS = ("text", "document", "pattern", "query", "part")


def form(tool: Tool, said: Mentions, fixed: dict[str, Any]) -> Schema | None:
    """The schema of the model's reply; None if the question lacks something that the tool needs."""
    given = {name: part for name, part in tool.schema.get("properties", {}).items() if name not in fixed}
    narrowed = _narrow(tool, said, "", tool.schema | {"type": "object", "properties": given}, 0)
    return narrowed if narrowed and (not tool.built_in or _takes_everything(narrowed, said)) else None


def copied(reply: Any, schema: Schema, question: str) -> Any:
    """The reply in the user's own spelling, without optional parts that the model made up; else None."""
    if "enum" in schema:
        return next((option for option in schema["enum"] if _plain(option) == _plain(reply)), None)
    if schema["type"] == "object" and isinstance(reply, dict):
        parts = {name: copied(reply.get(name), part, question) for name, part in schema["properties"].items()}
        kept = {name: part for name, part in parts.items() if part is not None}
        return kept if set(schema["required"]) <= set(kept) else None
    if schema["type"] == "array" and isinstance(reply, list) and reply:
        items = [copied(item, schema["items"], question) for item in reply]
        return None if None in items else items
    if schema["type"] == "string" and isinstance(reply, str | int) and (text := str(reply).strip()):
        pattern = rf"(?<![\w/]){re.escape(text)}(?![\w/]|\.\w)"
        found = re.search(pattern, question) or re.search(pattern, question, re.IGNORECASE)
        return found[0] if found else None
    return None


def unused(arguments: dict[str, Any], said: Mentions) -> list[str]:
    """The question's numbers, dates, times, addresses and quoted texts that reached no argument."""
    leaves = list(_leaves(arguments))
    texts = [leaf for leaf in leaves if isinstance(leaf, str)]
    inside = {float(number) for text in texts for number in _numbers_in(text)}
    left = [str(number) for number in said.numbers if number not in leaves and float(number) not in inside]
    spelled = [*said.dates, *said.clocks, *said.addresses, *said.quotes]
    whole_sentences = any(len(text.split()) > 1 and text not in said.quotes for text in texts)
    return left + [
        item for item in spelled if not whole_sentences and not any(item in text for text in texts)
    ]


def _narrow(tool: Tool, said: Mentions, name: str, schema: Any, depth: int) -> Schema | None:
    schema = _resolved(schema, tool.schema)
    kinds = schema.get("type", "string")
    kind = kinds if isinstance(kinds, str) else next(iter(kinds), "string")
    if depth > _DEPTH:
        return None
    if kind == "object":
        return _object(tool, said, schema, depth)
    if kind == "array":
        items = _narrow(tool, said, name, schema.get("items"), depth + 1)
        return {"type": "array", "items": items, "minItems": 1, "maxItems": 50} if items else None
    options = _options(tool, said, name, kind, schema)
    about = {"description": " ".join(str(schema.get("description", "")).split())[:80]}
    if options is None:
        return {"type": "string", **about}
    return {"enum": [o for i, o in enumerate(options) if o not in options[:i]], **about} if options else None


def _object(tool: Tool, said: Mentions, schema: Schema, depth: int) -> Schema | None:
    given = schema.get("properties", {})
    required = [name for name in schema.get("required", ()) if name in given]
    parts = {name: _narrow(tool, said, name, given[name], depth + 1) for name in required}
    if None in parts.values():
        return None
    for name in [name for name in given if name not in required]:
        part = _narrow(tool, said, name, given[name], depth + 1)
        if (
            part
            and len(parts) < len(required) + _OPTIONAL_SHOWN
            and _called_for(tool, said, name, given[name])
        ):
            parts[name] = part
    return {"type": "object", "properties": parts, "required": required, "additionalProperties": False}


def _options(tool: Tool, said: Mentions, name: str, kind: str, schema: Schema) -> list[Any] | None:
    """None stands for any words of the question."""
    about = f"{name} {schema.get('format', '')} {schema.get('description', '')}".lower()
    if choices := [schema["const"]] if "const" in schema else schema.get("enum"):
        named = [choice for choice in choices if _is_named(str(choice), said)]
        return named if named or tool.built_in else list(choices)
    if kind == "boolean":
        return [True, False]
    if kind in ("number", "integer"):
        return [number for number in said.numbers if kind == "number" or isinstance(number, int)]
    if re.search(r"time.?zone|\biana\b", about):
        return said.zones or (None if not tool.built_in else [])
    if schema.get("format") == "date" or "yyyy-mm-dd" in about:
        return said.dates
    if "hh:mm" in about:
        return said.clocks
    if tool.built_in and not name.endswith("_unit"):
        return said.quotes if name in _WHOLE_TEXTS else said.addresses
    return None


def _called_for(tool: Tool, said: Mentions, name: str, schema: Any) -> bool:
    """Whether to show an optional argument. A small model fills in all that it is shown."""
    schema = _resolved(schema, tool.schema)
    if choices := _resolved(schema.get("items", schema), tool.schema).get("enum"):
        return any(_is_named(str(choice), said) for choice in choices)
    if schema.get("type") == "boolean":
        return _is_named(name, said)
    if tool.built_in:
        return name == "date"
    pointed = _options(tool, said, name, str(schema.get("type")), schema) is not None
    return (
        pointed or not tool.schema.get("required") or any(_is_named(word, said) for word in name.split("_"))
    )


def _takes_everything(narrowed: Schema, said: Mentions) -> bool:
    """The readers have passed this question by, so it is a built-in tool's only if it has the very shape."""
    parts = list(narrowed["properties"].values())
    kinds: list[list[Any]] = [said.numbers, said.dates, said.clocks, said.quotes, said.addresses]
    for values in filter(None, kinds):
        places = [part for part in parts if values[0] in part.get("items", part).get("enum", ())]
        if len(places) != len(values) and not (len(values) > 1 and any("items" in part for part in places)):
            return False
    return len(parts) > 1 and not off_topic(said.wording) and not asks_yes_or_no(said.wording)


def _resolved(schema: Any, root: Schema) -> Schema:
    """Follows references within the schema, and takes the first choice of a union."""
    for _ in range(_DEPTH):
        if not isinstance(schema, dict):
            break
        if "$ref" in schema:
            definitions = root.get("$defs") or root.get("definitions") or {}
            schema = definitions.get(str(schema["$ref"]).rpartition("/")[2])
        elif union := next((key for key in ("anyOf", "oneOf", "allOf") if schema.get(key)), None):
            first = next((o for o in schema[union] if isinstance(o, dict) and o.get("type") != "null"), {})
            schema = {key: part for key, part in schema.items() if key != union} | first
        else:
            return schema
    return {}


def _is_named(word: str, said: Mentions) -> bool:
    spelled = r"[\s_-]?".join(re.findall(r"[^\W\d_]+|\d+", word.removesuffix("s")))
    return bool(spelled and re.search(rf"\b{spelled}s?\b", said.question, re.IGNORECASE))


def _plain(option: Any) -> str:
    return option.lower() if isinstance(option, str) else json.dumps(option).removesuffix(".0")


def _numbers_in(text: str) -> list[str]:
    return [value(found) for found in re.findall(NUMBER, in_digits(text)) if "/" not in found]


def _leaves(tree: Any) -> Iterator[Any]:
    if isinstance(tree, dict | list):
        for part in tree.values() if isinstance(tree, dict) else tree:
            yield from _leaves(part)
    else:
        yield tree
