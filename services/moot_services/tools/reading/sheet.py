"""A question being read. Readers cut out what they understand; what is left shows whether that was all."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

CUT = "\ue000"
"""Stands for each character that was cut out, so that positions hold."""
QUOTE = "\ue001"
"""Stands for a whole quoted text."""


@dataclass(frozen=True)
class Call:
    tool: str
    arguments: dict[str, Any]


@dataclass
class Sheet:
    text: str
    quotes: Sequence[str] = ()
    notes: list[str] = field(default_factory=list)
    """How ambiguous input was read."""
    guessed: bool = False
    """The reading rests on a guess, so it is not exact even if no word is left."""
    bare: bool = False
    """So little was cut out that any other word beside it means another question: "hours in a day"."""
    volatile: bool = False
    """The reading depends on today's date."""

    def has(self, pattern: str) -> re.Match[str] | None:
        return compiled(pattern).search(self.text)

    def cut(self, start: int, end: int) -> None:
        self.text = self.text[:start] + CUT * (end - start) + self.text[end:]

    def take(self, pattern: str) -> re.Match[str] | None:
        if found := self.has(pattern):
            self.cut(*found.span())
        return found

    def take_all(self, pattern: str) -> list[re.Match[str]]:
        matches = list(compiled(pattern).finditer(self.text))
        for found in matches:
            self.cut(*found.span())
        return matches

    def take_named(self, patterns: dict[str, str]) -> list[str]:
        """The names whose patterns occur, in the question's order. Earlier patterns have first pick."""
        places = {name: self.take_all(rf"\b(?:{pattern})\b") for name, pattern in patterns.items()}
        return sorted((name for name in places if places[name]), key=lambda name: places[name][0].start())

    def take_quote(self, after: str = "", before: str = "") -> str | None:
        """The first quoted text that stands between those two patterns."""
        found = self.has(f"{after}(?P<quote>{QUOTE}){before}")
        if not found:
            return None
        index = self.text.count(QUOTE, 0, found.start("quote"))
        quote, self.quotes = self.quotes[index], [*self.quotes[:index], *self.quotes[index + 1 :]]
        self.cut(*found.span("quote"))
        return quote


@dataclass(frozen=True)
class Reader:
    cue: str
    """A pattern without which `read` is not tried."""
    read: Callable[[Sheet], Call | None]
    words: str = ""
    """Words that may be left over without changing what is asked, beside those of any question."""
    verbatim: bool = False
    """It reads a text, in which number words must stay words."""


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)
