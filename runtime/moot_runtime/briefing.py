"""Puts a question and the candidate answers to it before a model, within the room that it has."""

from collections.abc import Sequence
from dataclasses import dataclass

from moot_contracts.values import Evidence, Turn
from moot_runtime import answers
from moot_runtime.models.fit import cut, share_out, tokens
from moot_runtime.models.seam import instructed, last_question, system, user

_LABEL = 16


@dataclass(frozen=True)
class Briefing:
    turns: list[Turn]
    shortened: list[str]
    """Which of `instructions`, `question`, `evidence` and `request` did not fit whole."""
    notes: list[str]


def part_of(evidence: Evidence, part: int) -> str | None:
    return evidence.plan.parts[part] if evidence.plan.parts else None


def brief(
    room: int, instructions: str, turns: Sequence[Turn], evidence: Evidence, part: int, request: str
) -> Briefing:
    """No one piece can crowd out the others. Earlier turns get what room is left, when the call is made."""
    last = last_question(turns)
    opening, *earlier = instructed(
        instructions, [*turns[:last], *(t for t in turns[last:] if t.role == "system")]
    )
    question = turns[last].content
    if narrowed := part_of(evidence, part):
        question = f"{question}\n\nDeal only with this part of it: {narrowed}"
    texts = [candidate.text.strip() for candidate in answers.candidates(evidence, part)]
    spare = room - _LABEL * (len(texts) + 2)
    whole = {"instructions": opening.content, "question": question, "request": request}
    for_evidence = min(spare // 3, sum(tokens(cut(text, spare)) for text in texts))
    shown = dict(zip(whole, share_out(list(whole.values()), spare - for_evidence), strict=True))
    shown_texts = share_out(texts, spare - sum(map(tokens, shown.values())))
    shortened = [name for name in whole if shown[name] != whole[name]] + ["evidence"] * (shown_texts != texts)
    listed = "\n\n".join(f"Expert {number}:\n{text}" for number, text in enumerate(shown_texts, 1))
    asking = user(f"{listed}\n\nQuestion: {shown['question']}\n\n{shown['request']}")
    notes = [f"the {name} had to be cut to fit the model's {room} tokens" for name in shortened]
    return Briefing([system(shown["instructions"]), *earlier, asking], shortened, notes)
