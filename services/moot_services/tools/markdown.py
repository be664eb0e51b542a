"""Keeps text from users and tools from being read as Markdown."""

import json
import re

_PLAIN = re.compile(r"(?!.*(?:www\.|://))(?:[^\W_]|[ .,:;()%$€£¥₹°²³/+=≈'-])+")


def code(text: str, longest: int | None = None) -> str:
    """A code span on one line. Text that such a span would alter is written as a JSON string."""
    if longest and len(text) > longest:
        text = text[:longest] + "…"
    if not text or not text.isprintable() or text != text.strip():
        text = json.dumps(text, ensure_ascii=False)
    ticks, gap = _ticks(text, 1), " " if "`" in text else ""
    return f"{ticks}{gap}{text}{gap}{ticks}"


def block(text: str) -> str:
    ticks = _ticks(text, 3)
    return f"{ticks}\n{text}\n{ticks}"


def inline(text: str) -> str:
    return text if text == text.strip() and _PLAIN.fullmatch(text) else code(text)


def _ticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
