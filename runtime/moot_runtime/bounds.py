"""The caller's `stop` and `max_tokens`, held against a finished answer, whoever wrote it."""

import re
from collections.abc import Sequence

from moot_contracts.values import Finish, Sampling
from moot_runtime.models.fit import tokens

_WORD = re.compile(r"\s*(?:[\u2e80-\ud7ff\uff00-\uffef]|[^\s\u2e80-\ud7ff\uff00-\uffef]+)")
"""In scripts that use no spaces, each character is one."""


def first_stop(text: str, stops: Sequence[str]) -> int | None:
    return min((place for stop in stops if (place := text.find(stop)) >= 0), default=None)


def bounded(text: str, finish: Finish, sampling: Sampling, counted: int = 0) -> tuple[str, Finish]:
    """The first `counted` characters came from a model that kept to `max_tokens` by its own count.

    The rest is estimated, and cut between words: half a number or half a link would be a wrong one.
    """
    if (stop := first_stop(text, sampling.stop or ())) is not None:
        text, finish = text[:stop], "deadline" if finish == "deadline" else "stop"
    if sampling.max_tokens is None or tokens(text) <= sampling.max_tokens:
        return text, finish
    end, spare = counted, sampling.max_tokens - tokens(text[:counted])
    for word in _WORD.finditer(text, counted):
        if (spare := spare - tokens(word[0].removeprefix(" "))) < 0:
            return text[:end], "deadline" if finish == "deadline" else "length"
        end = word.end()
    return text, finish
