"""Tool calls and their results as ordinary text, for a reader that knows nothing of tools."""

from collections.abc import Sequence
from itertools import groupby

from moot_contracts.values import Turn
from moot_runtime.models.seam import last_question


def has_exchanges(turns: Sequence[Turn]) -> bool:
    return any(turn.tool_calls or turn.answers for turn in turns)


def in_words(turns: Sequence[Turn]) -> tuple[Turn, ...]:
    """Speakers still alternate, as many chat templates demand.

    A result from before the last question joins the assistant's turn, so that nothing takes a tool's text
    for the user's words. One that is being answered must be a user's turn, or the model would not reply.
    """
    if not has_exchanges(turns):
        return tuple(turns)
    names = {call.id: call.name for turn in turns for call in turn.tool_calls}
    last = last_question(turns)
    worded = [_worded(turn, names, pending=index > last) for index, turn in enumerate(turns)]
    joined = []
    for _, run in groupby(worded, key=lambda turn: turn.role):
        same = list(run)
        if same[0].role == "system" or any(turn.parts for turn in same):
            joined += same
        else:
            joined.append(same[-1].model_copy(update={"content": "\n\n".join(t.content for t in same)}))
    return tuple(joined)


def _worded(turn: Turn, names: dict[str, str], *, pending: bool) -> Turn:
    if turn.answers:
        text = f"The tool {names.get(turn.answers, turn.answers)} returned: {turn.content}"
        return Turn(role="user" if pending else "assistant", content=text)
    calls = [f"I called the tool {call.name} with {call.arguments}." for call in turn.tool_calls]
    content = "\n".join(filter(None, [turn.content, *calls]))
    return turn.model_copy(update={"content": content, "tool_calls": ()})
