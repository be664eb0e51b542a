"""Writes a tool's reply as the text that the user sees. The result comes last."""

import json
from collections.abc import Sequence
from typing import Any

from moot_services.tools.catalog import ToolReply
from moot_services.tools.markdown import block, code, inline

LONGEST_RESULT = 20_000
_LONGEST_LINE = 500


def read_as(tool: str, arguments: dict[str, Any]) -> str:
    given = ", ".join(f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in arguments.items())
    return f"Read as {code(f'{tool}({given})', _LONGEST_LINE)}."


def of_own_tool(reply: ToolReply, notes: Sequence[str]) -> str:
    reading, result = reply.structured["reading"], inline(reply.structured["result"])
    if not (notes := [*notes, *reply.structured["notes"]]):
        return f"{reading} = {result}"
    return f"{' '.join(notes)}\n\n{reading}:\n\nAnswer: {result}"


def of_outside_tool(reply: ToolReply, notes: Sequence[str]) -> str:
    text = reply.text.strip() or (json.dumps(reply.structured) if reply.structured is not None else "")
    if len(text) > LONGEST_RESULT:
        notes = [*notes, f"The result is cut to its first {LONGEST_RESULT:,} of {len(text):,} characters."]
        text = text[:LONGEST_RESULT]
    line = _on_one_line(text) or "The tool ran and returned nothing."
    shown = f" {inline(line)}" if len(line) <= _LONGEST_LINE and "\n" not in line else f"\n\n{block(text)}"
    return f"{' '.join(notes)}\n\nAnswer:{shown}"


def _on_one_line(text: str) -> str:
    try:
        json.loads(text)
    except ValueError, RecursionError:
        return text
    return " ".join(line.strip() for line in text.split("\n"))
