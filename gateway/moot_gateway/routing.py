"""Decides whether a request gets the pipeline, or goes to one model as it came."""

from collections.abc import Sequence

from moot_contracts.values import Demands, Mode, Turn
from moot_gateway import frontends
from moot_runtime.errors import Refused
from moot_runtime.models.exchanges import has_exchanges
from moot_runtime.models.seam import query_of


def route(turns: Sequence[Turn], demands: Demands, mode: Mode) -> tuple[Mode, list[Turn]]:
    """Tools that are merely on offer go with the turns, for the planner to put before the model."""
    spoken = [turn for turn in turns if turn.role != "system"]
    images = any(turn.parts for turn in turns)
    answering = bool(spoken and spoken[-1].answers)
    if not (images or answering or query_of(turns).strip()):
        raise Refused(400, "invalid_request", "There is no question: no user message has text.", "messages")
    if images or answering or demands.tool_choice == "required" or demands.response_format:
        return "direct", _demanding(turns, demands)
    if frontends.is_housekeeping(turns) or (mode == "direct" and (demands.tools or has_exchanges(turns))):
        return "direct", _demanding(turns, demands)
    if mode == "direct":
        return mode, list(turns)
    turns = frontends.unwrapped(turns)
    return mode, _demanding(turns, demands) if demands.tools and demands.tool_choice != "none" else turns


def _demanding(turns: Sequence[Turn], demands: Demands) -> list[Turn]:
    return [*turns[:-1], turns[-1].model_copy(update={"demands": demands})]
