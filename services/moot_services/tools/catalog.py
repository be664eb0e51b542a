"""Tools and their replies as the branch holds them, free of the SDK's types, which are slow to import."""

import re
from dataclasses import dataclass
from typing import Any

from moot_runtime.errors import MootError
from moot_runtime.settings.tools import BUILT_IN

ASKS_MOOT = "moot/asks"
"""Marks `ask` in its `_meta`, so that the branch knows it even when a proxy has renamed it."""


class ToolFailed(MootError):
    """A server could not be reached, or did not answer. Never transient: a retry might repeat an act."""

    code = "tool_failed"


@dataclass(frozen=True)
class Tool:
    server: str
    name: str
    description: str
    schema: dict[str, Any]

    @property
    def built_in(self) -> bool:
        return self.server == BUILT_IN

    @property
    def label(self) -> str:
        return self.name if self.built_in else f"{self.server}.{self.name}"

    @property
    def summary(self) -> str:
        """The description's first sentence, short enough for a prompt."""
        first = re.split(r"(?<=[.!?])\s|\n\s*\n", self.description.strip()[:400], maxsplit=1)[0]
        return " ".join(first.split())[:140] or self.name.replace("_", " ")


@dataclass(frozen=True)
class ToolReply:
    text: str
    structured: Any = None
    is_error: bool = False
