"""Writes up what was found: notes for the merger, or a whole report."""

import re
import textwrap
from collections.abc import Sequence

from moot_contracts.values import Finish, Sampling, Source, Turn
from moot_runtime.briefing import QUOTED, listed
from moot_runtime.models.fit import tokens
from moot_runtime.models.seam import Prompt, instructed, user
from moot_runtime.step import Step
from moot_runtime.text.claims import attributed
from moot_runtime.text.markup import escaped
from moot_services.research.record import Record

_INSTRUCTIONS = "You write a research report from numbered sources, as a {type}. {instructions} " + QUOTED
_REQUEST = (
    "Question: {question}\n\nAnswer in a short paragraph. If the sources have more that bears on it, "
    "add sections under ## headings. Use only what the sources say, and write no list of references."
)
_REFERENCES = re.compile(r"^[#* ]*(?:References|Sources|Bibliography)[:* ]*$.*", re.MULTILINE | re.DOTALL)
_AGAINST_LOOPS = 0.2
_TITLE = re.compile(r"^# ", re.MULTILINE)


def notes(sources: Sequence[Source]) -> str:
    """Fit to be shown as it is, should no model be able to write from it."""
    return "\n".join(
        f"- **{escaped(source.title)}** [{number}] — {escaped(source.text)}"
        for number, source in enumerate(sources, 1)
    )


def nothing_found(record: Record) -> str:
    where = "the web" if record.on_the_web else "your documents"
    return f"I searched {where} and found nothing that answers this: {escaped(record.question)}"


async def write(
    record: Record,
    sources: Sequence[Source],
    turns: Sequence[Turn],
    sampling: Sampling,
    model: str,
    step: Step,
) -> tuple[str, Finish]:
    """`turns` are read only for the caller's own instructions. With no model, the notes stand alone."""
    instructions = _INSTRUCTIONS.format(**record.assistant_info.model_dump())
    opening = instructed(instructions, [turn for turn in turns if turn.role == "system"])
    request = _REQUEST.format(question=record.question)
    room = await step.room(model, sampling.max_tokens) - tokens(opening[0].content + request) - 32
    numbered = dict(enumerate(sources, 1))
    asking = user(f"Sources:\n{listed(numbered, room)}\n\n{request}")
    if sampling.frequency_penalty is None:
        sampling = sampling.model_copy(update={"frequency_penalty": _AGAINST_LOOPS})
    reply = await step.try_ask(model, Prompt([*opening, asking], sampling), show="reasoning")
    body = attributed(_REFERENCES.sub("", reply.text), numbered) if reply else ""
    body = _TITLE.sub("## ", body)
    pieces = [
        f"# {escaped(textwrap.shorten(record.question, 200, placeholder='…'))}",
        "## Summary" if body and not body.startswith("#") else "",
        body,
        f"## What the sources say\n\n{notes(sources)}",
    ]
    return "\n\n".join(filter(None, pieces)), reply.finish if reply else "stop"
