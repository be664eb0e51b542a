"""Reads what models really write: reasoning tags in the text, and prose or fences around JSON."""

import json
import re
from typing import Literal

from pydantic import BaseModel

from moot_contracts.hints import Channel

_OPEN, _CLOSE = "<think>", "</think>"
_JSON_STARTS_TRIED = 200


def find_json[T: BaseModel](text: str, shape: type[T]) -> T | None:
    """The last JSON object in the text that has the shape; earlier ones tend to be drafts."""
    decoder, found, end = json.JSONDecoder(strict=False), None, 0
    for start, _ in zip(re.finditer(r'\{\s*"', text), range(_JSON_STARTS_TRIED), strict=False):
        if start.start() >= end:
            try:
                value, after = decoder.raw_decode(text, start.start())
                found, end = shape.model_validate(value), after
            except ValueError, RecursionError:
                continue
    return found


class ReasoningSplitter:
    """Takes a leading `<think>…</think>` out of streamed text, wherever the pieces are cut."""

    def __init__(self) -> None:
        self._state: Literal["start", "reasoning", "gap", "content"] = "start"
        self._held = ""

    def feed(self, text: str) -> list[tuple[Channel, str]]:
        text, self._held = self._held + text, ""
        pieces: list[tuple[Channel, str]] = []
        if self._state == "start":
            bare = text.lstrip()
            if bare.startswith(_OPEN):
                self._state, text = "reasoning", bare.removeprefix(_OPEN)
            elif _OPEN.startswith(bare):
                self._held, text = text, ""
            else:
                self._state = "content"
        if self._state == "reasoning":
            thought, closed, text = text.partition(_CLOSE)
            if closed:
                self._state = "gap"
            elif (tag := thought.rfind("<")) >= 0 and _CLOSE.startswith(thought[tag:]):
                thought, self._held = thought[:tag], thought[tag:]
            pieces.append(("reasoning", thought))
        if self._state == "gap" and (text := text.lstrip()):
            self._state = "content"
        pieces.append(("content", text))
        return [piece for piece in pieces if piece[1]]

    def close(self) -> list[tuple[Channel, str]]:
        held, self._held = self._held, ""
        return [("reasoning" if self._state == "reasoning" else "content", held)] if held else []
