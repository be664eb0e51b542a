"""Cuts prompts to what a model can read. Some back ends would otherwise cut them silently, from the front."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from moot_contracts.values import Turn
from moot_runtime.models.seam import Prompt, last_question

_PER_TURN = 6
_GAP = "\n[…]\n"
_OWN_TOKEN = re.compile(r"[!-@\[-`{-~\n]")
"""Digits, punctuation and line ends, which many tokenisers give a token each."""
_MOST_CHARACTERS_A_TOKEN = 4


@dataclass(frozen=True)
class Fitted:
    turns: Sequence[Turn]
    notes: list[str] = field(default_factory=list)
    caveat: str | None = None


def tokens(text: str) -> int:
    """An estimate that errs high for prose, and needs no model's tokeniser."""
    own = len(text) - len(_OWN_TOKEN.sub("", text))
    beyond_ascii = len(text.encode(errors="replace")) - len(text)
    return own + beyond_ascii + -(-(len(text) - own) // _MOST_CHARACTERS_A_TOKEN)


def tokens_in(turns: Sequence[Turn]) -> int:
    return sum(tokens(turn.content) + _PER_TURN for turn in turns)


def cut(text: str, room: int) -> str:
    """Drops the middle: a question, like a conclusion, stands at one end of its text."""
    if len(text) <= room * _MOST_CHARACTERS_A_TOKEN and tokens(text) <= room:
        return text
    keep = min(len(text), room * _MOST_CHARACTERS_A_TOKEN) // 2
    while keep > 0 and tokens(shorter := text[:keep] + _GAP + text[-keep:]) > room:
        keep = keep * 9 // 10
    return shorter if keep > 0 else ""


def share_out(texts: Sequence[str], room: int) -> list[str]:
    """Cuts texts to fit together. Short ones stay whole, and the long ones get equal shares."""
    result = list(texts)
    for done, index in enumerate(sorted(range(len(texts)), key=lambda i: len(texts[i]))):
        result[index] = cut(texts[index], room // (len(texts) - done))
        room -= tokens(result[index])
    return result


def fit_prompt(prompt: Prompt, room: int) -> Fitted:
    return Fitted(prompt.turns) if prompt.whole else fit(prompt.turns, room)


def fit(turns: Sequence[Turn], room: int) -> Fitted:
    """Drops the oldest turns first; the instructions and the last question are cut only if they must be."""
    last = last_question(turns)
    needed = [i for i, turn in enumerate(turns) if turn.role == "system" or i >= last]
    # Counted only as far as could matter, since a message may be megabytes long.
    longest = (room + 1) * _MOST_CHARACTERS_A_TOKEN
    spare = room - sum(tokens(turns[i].content[:longest]) + _PER_TURN for i in needed)
    if spare < 0:
        texts = share_out([turns[i].content for i in needed], room - _PER_TURN * len(needed))
        caveat = f"The message was too long for the model, which read only about {room} tokens from its ends."
        shortened = [Turn(role=turns[i].role, content=text) for i, text in zip(needed, texts, strict=True)]
        return Fitted(shortened, [caveat], caveat)
    earlier = [i for i in range(last) if turns[i].role != "system"]
    kept: dict[int, Turn] = {}
    for i in reversed(earlier):
        text = cut(turns[i].content, spare - _PER_TURN)
        if text != turns[i].content:
            # A follow-up about a long pasted text is better served by part of it than by none.
            kept |= {i: Turn(role=turns[i].role, content=text)} if text else {}
            break
        kept[i] = turns[i]
        spare -= tokens(text) + _PER_TURN
    else:
        return Fitted(turns)
    while kept and kept[first := min(kept)].role != "user":  # chat templates want a user to speak first
        del kept[first]
    kept |= {i: turns[i] for i in needed}
    note = f"the start of the conversation was cut to fit the model's {room} tokens"
    return Fitted([kept[i] for i in sorted(kept)], [note])
