"""Puts a question and the candidate answers to it before a model, within the room that it has."""

from collections.abc import Sequence

from moot_contracts.values import Evidence, Turn
from moot_runtime import answers
from moot_runtime.models.fit import cut, share_out, tokens, tokens_in
from moot_runtime.models.seam import instructed, query_of, user
from moot_runtime.step import Step

_LABELS_AND_SLACK = 16


def part_of(evidence: Evidence, part: int) -> str | None:
    return evidence.plan.parts[part] if evidence.plan.parts else None


def brief(
    step: Step,
    room: int,
    instructions: str,
    turns: Sequence[Turn],
    evidence: Evidence,
    part: int,
    request: str,
) -> list[Turn]:
    """The question gets its room first, then the candidates; earlier turns get what is left."""
    last = max(i for i, turn in enumerate(turns) if turn.role == "user")
    question = query_of(turns)
    if narrowed := part_of(evidence, part):
        question = f"{question}\n\nDeal only with this part of it: {narrowed}"
    opening = instructed(instructions, [*turns[:last], *(t for t in turns[last:] if t.role == "system")])
    texts = [candidate.text.strip() for candidate in answers.candidates(evidence, part)]
    spare = room - tokens_in(opening[:1]) - _LABELS_AND_SLACK * (len(texts) + 1)
    shown_question, shown_request = cut(question, spare // 2), cut(request, spare // 3)
    shown = share_out(texts, spare - tokens(shown_question) - tokens(shown_request))
    if shown != texts:
        step.notes.append(f"the evidence was cut to fit the model's {room} tokens")
    if shown_question != question:
        step.notes.append(f"the question was cut to fit the model's {room} tokens")
    listed = "\n\n".join(f"Expert {number}:\n{text}" for number, text in enumerate(shown, 1))
    return [*opening, user(f"{listed}\n\nQuestion: {shown_question}\n\n{shown_request}")]
