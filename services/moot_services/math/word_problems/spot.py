"""Tells an arithmetic story from other text that holds numbers."""

import re

_NUMBER = re.compile(r"\d+|\b(?:two|three|four|five|six|seven|eight|nine|ten|half|twice|dozen)\b")
_ASKS = re.compile(r"\b(?:how (?:many|much|long|old|far)|calculate|total)\b")
_LONGEST = 2000


def is_word_problem(question: str) -> bool:
    text = question[: _LONGEST + 1].lower()
    return len(text) <= _LONGEST and len(_NUMBER.findall(text)) >= 2 and bool(_ASKS.search(text))
