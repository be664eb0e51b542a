"""Keeps a small model that writes from sources from going round in circles until the deadline."""

import re
from dataclasses import replace

from moot_runtime.errors import ModelError, OutOfTime
from moot_runtime.models.fit import tokens
from moot_runtime.models.seam import Prompt, Reply
from moot_runtime.settings import ModelSettings
from moot_runtime.step import Step
from moot_runtime.text.citations import uncited
from moot_runtime.text.words import words

_BESIDES_THE_SOURCES, _MOST_AT_FIRST = 150, 500
_THINKING = 50
"""So many tokens that are not in the text cannot be an error of the estimate."""
_ITEM_NUMBER = re.compile(r"^[ \t]*\d+[.)] ", re.MULTILINE)
_STATEMENT_END = re.compile(r"(?<=\D[.!?])(?= +[^\s\[])|(?<=[。\n])")
_ECHO = re.compile(r"\s*Sources:\n\[\d+\] ")
"""The model is copying its prompt, and may go on to add sources of its own."""
_PHRASE, _NEW_IN_A_LOOP = 4, 0.2


class Writer:
    """Asks with a limit first, and again without one if that cut anything but a loop."""

    def __init__(self, model: str, settings: ModelSettings) -> None:
        self.model = model
        # A model that thinks past the limit gives an empty reply, for which its fallback would stand in.
        self._limited = not (settings.max_tokens or settings.fallbacks)

    async def ask(self, prompt: Prompt, sources: str, step: Step) -> Reply | None:
        """As `Step.try_ask`. Of a loop, the reply holds the statements before it, which may be none."""
        if prompt.sampling.max_tokens:
            return await step.try_ask(self.model, prompt, show="reasoning")
        reply = await self._within_limit(prompt, sources, step) if self._limited else None
        reply = reply or await step.try_ask(self.model, prompt, show="reasoning")
        if reply and reply.usage.completion_tokens > 2 * tokens(reply.text) + _THINKING:
            self._limited = False  # Or a model that thinks would be asked twice every time.
        if reply and _ECHO.match(reply.text) and reply.finish != "deadline":
            answer = reply.text.partition("\nAnswer:")[2] if reply.finish == "stop" else ""
            return replace(reply, text=answer.strip(), finish="stop")
        if reply and reply.finish == "length" and is_loop(reply.text):
            step.notes.append("the model began to repeat itself, and that was left out")
            return replace(reply, text=before_loop(reply.text), finish="stop")
        return reply

    async def _within_limit(self, prompt: Prompt, sources: str, step: Step) -> Reply | None:
        spare = await step.room(self.model) // 3  # Any more would be taken from the prompt's room.
        limit = min(_BESIDES_THE_SOURCES + tokens(sources), _MOST_AT_FIRST, spare)
        limited = replace(prompt, sampling=prompt.sampling.model_copy(update={"max_tokens": limit}))
        try:
            reply = await step.ask(self.model, limited, show="reasoning")
        except (ModelError, OutOfTime) as error:
            if error.transient and step.will_retry:
                raise
            return None  # It may have thought until the limit, or have refused one so low.
        astray = _ECHO.match(reply.text) or is_loop(reply.text)
        return reply if reply.finish != "length" or astray else None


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
