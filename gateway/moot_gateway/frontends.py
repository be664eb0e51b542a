"""Recognises the prompts that a chat front end writes itself. The wordings are Open WebUI's."""

import re
from collections.abc import Sequence

from moot_contracts.values import Turn
from moot_runtime.models.seam import instructed, last_question

_TASK = "### Task:"
_READ = 6000
_ABOUT_THE_CHAT = re.compile(r"(?:chat|conversation)[ _]history|autocompletion|JSON format:", re.IGNORECASE)
_OPENINGS = (
    "Available Tools: [",
    "Your task is to reflect the speaker's likely facial expression",
    "You have been provided with a set of responses from various models",
    "Review the completed conversation turn and decide whether long-term memory",
)
_ENDS_OF_A_TEMPLATE = ("</context>", "</user_query>")


def is_housekeeping(turns: Sequence[Turn]) -> bool:
    """A request for a title, tags, follow-ups and the like, whose reply a program will read."""
    if len(turns) > 2 or any(turn.role == "assistant" for turn in turns):
        return False
    openings = [turn.content[:_READ].lstrip() for turn in turns]
    # The template for documents has the same heading, and the documents in it may say anything.
    task = openings[-1].partition("<context>")[0]
    return (task.startswith(_TASK) and bool(_ABOUT_THE_CHAT.search(task))) or any(
        opening.startswith(_OPENINGS) for opening in openings
    )


def unwrapped(turns: Sequence[Turn]) -> list[Turn]:
    """Moves a template full of documents from the question to the instructions.

    Otherwise no recogniser could read the question, and the template would be what is searched for.
    """
    last = last_question(turns)
    text = turns[last].content
    if not (text.lstrip().startswith(_TASK) and "</context>" in text):
        return list(turns)
    end = max(text.rfind(tag) + len(tag) for tag in _ENDS_OF_A_TEMPLATE if tag in text)
    if not (question := text[end:].strip()):
        return list(turns)
    asking = turns[last].model_copy(update={"content": question})
    return instructed(
        "", [*turns[:last], Turn(role="system", content=text[:end]), asking, *turns[last + 1 :]]
    )
