"""Slips of typing."""

import json
from functools import cache
from pathlib import Path

from moot_runtime import embeddings
from moot_runtime.errors import SetupError
from moot_runtime.text.words import stem

_SHORTEST_SWAPPED, _SHORTEST_SHORTENED = 5, 7


def is_slip(one: str, other: str) -> bool:
    """One is a known word; the other is not, and is that word with two letters swapped or one left out.

    A changed letter is no slip, since that is all that tells nitrate from nitrite.
    """
    for word, typed in ((one, other), (other, one)):
        inner = range(1, len(word) - 1) if word.isalpha() else ()
        slips = {
            word[:n] + word[n + 1] + word[n] + word[n + 2 :] for n in inner if len(word) >= _SHORTEST_SWAPPED
        }
        slips |= {word[:n] + word[n + 1 :] for n in inner if len(word) >= _SHORTEST_SHORTENED}
        if typed in slips:
            return stem(word) in _known() and stem(typed) not in _known()
    return False


@cache
def _known() -> frozenset[str]:
    """The stems of the embedding model's vocabulary."""
    try:
        vocabulary = json.loads(Path(embeddings.prepare()[0]).read_bytes())["model"]["vocab"]
    except SetupError:
        return frozenset()
    return frozenset(stem(word) for word in vocabulary if word.isalpha())
