"""Tells an order to do something from talk about doing it. A small model calls the tool for both."""

import re

from moot_services.tools.catalog import Tool

_DISCUSSES = re.compile(
    r"\b(?:why|explain|what (?:if|happens|would)|should (?:i|we)|how (?:to|(?:do|can|would) (?:i|we|you))"
    r"|don'?t|do not|never)\b",
    re.IGNORECASE,
)
_ENQUIRES = re.compile(
    r"\W*(?:what|which|who|when|where|how|is|are|was|were|do|does|did|has|have|can i)\b", re.IGNORECASE
)
_ACTS = re.compile(
    r"(?<![a-z])(?:add|archive|cancel|clear|commit|create|delete|drop|edit|kill|merge|move|pay|place|"
    r"post|push|"
    r"remove|rename|reset|restart|run|send|set|stop|update|wipe|write)(?![a-z])"
)


def may_act(tool: Tool, wording: str) -> bool:
    """For a tool not listed as read-only. Many tools only look things up, so questions may reach them."""
    return not _DISCUSSES.search(wording) and not (_ENQUIRES.match(wording) and _ACTS.search(tool.name))
