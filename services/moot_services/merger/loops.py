"""Keeps a small model that writes from sources from going round in circles until the deadline."""

import re
from dataclasses import replace

from moot_runtime.models.seam import Prompt, Reply
from moot_runtime.step import Step
from moot_runtime.text.citations import uncited
from moot_runtime.text.words import words

_ITEM_NUMBER = re.compile(r"^[ \t]*\d+[.)] ", re.MULTILINE)
_STATEMENT_END = re.compile(r"(?<=\D[.!?])(?= +[^\s\[])|(?<=[。\n])")
_ECHO = re.compile(r"\s*Sources:\n\[\d+\] ")
"""The model is copying its prompt, and may go on to add sources of its own."""
_PHRASE, _NEW_IN_A_LOOP = 4, 0.2
_LEEWAY = 800
"""Characters. A short answer may well end by saying again how it began."""


async def ask_watchfully(model: str, prompt: Prompt, step: Step) -> Reply | None:
    """As `Step.try_ask`. Of a loop, the reply holds the statements before it, which may be none."""
    reply = await step.try_ask(model, replace(prompt, astray=_is_astray), show="reasoning")
    if reply and _ECHO.match(reply.text) and reply.finish != "deadline":
        answer = reply.text.partition("\nAnswer:")[2] if reply.finish == "stop" else ""
        return replace(reply, text=answer.strip(), finish="stop")
    if reply and reply.finish == "length" and is_loop(reply.text):
        step.notes.append("the model began to repeat itself, and that was left out")
        return replace(reply, text=before_loop(reply.text), finish="stop")
    return reply


def _is_astray(text: str) -> bool:
    return len(text) > _LEEWAY and (bool(_ECHO.match(text)) or is_loop(text))


def is_loop(text: str) -> bool:
    """Its last third has hardly a phrase that is new. A list or a table has some on every line."""
    phrases = _phrases(text)
    at = len(phrases) * 2 // 3
    return len(set(phrases[at:]) - set(phrases[:at])) < _NEW_IN_A_LOOP * len(phrases[at:])


def before_loop(text: str) -> str:
    """Up to the first statement with no new phrase. The last one was cut, and is never kept."""
    kept, said = "", set[tuple[str, ...]]()
    for statement in _STATEMENT_END.split(text)[:-1]:
        phrases = _phrases(statement)
        if (phrases and said.issuperset(phrases)) or is_loop(kept + statement):
            break
        kept += statement
        said.update(phrases)
    return kept.strip()


def _phrases(text: str) -> list[tuple[str, ...]]:
    said = words(_ITEM_NUMBER.sub("", uncited(text)))
    return [tuple(said[at : at + _PHRASE]) for at in range(max(len(said) - _PHRASE + 1, bool(said)))]
