"""An answer as it arrives: the text on standard output, and progress on a terminal's standard error."""

import re
import sys
from typing import TYPE_CHECKING, Any, Self

if TYPE_CHECKING:
    from rich.status import Status

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """A model's text must not be able to drive the terminal."""
    return _CONTROL.sub("", text)


def summary(state: dict[str, Any]) -> str:
    usage = state["usage"]
    branches = dict.fromkeys(a["branch"] for a in (state["plan"] or {}).get("assignments", ()))
    calls = f"{usage['model_calls']} model call{'' if usage['model_calls'] == 1 else 's'}"
    seconds = f"{state['ended_at'] - state['created_at']:.1f} s" if state["ended_at"] else None
    verdict = (state["critique"] or {}).get("verdict")
    if match := state.get("cache_match"):
        branches = {f"from the cache, for “{printable(' '.join(match['question'].split())[:80])}”": None}
    return " · ".join(filter(None, [", ".join(branches), verdict, calls, seconds, f"run {state['id']}"]))


class Display:
    def __init__(self, *, show_answer: bool = True) -> None:
        self._show_answer = show_answer
        self._status: Status | None = None
        self._recent = ""
        self._line_open = False

    def __enter__(self) -> Self:
        if sys.stderr.isatty():
            from rich.console import Console
            from rich.status import Status

            self._status = Status("Working", console=Console(stderr=True))
            self._status.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._settle()

    def progress(self, text: str) -> None:
        if self._status and text:
            from rich.text import Text

            width = max(10, self._status.console.width - 4)
            self._recent = (self._recent + printable(text))[-2 * width :]
            line = self._recent.strip().rpartition("\n")[2]
            self._status.update(Text(line[-width:], style="dim", no_wrap=True))

    def write(self, text: str) -> None:
        if text and self._show_answer:
            self._stop_spinner()
            print(printable(text) if sys.stdout.isatty() else text, end="", flush=True)
            self._line_open = not text.endswith("\n")

    def finish(self, state: dict[str, Any]) -> None:
        self._settle()
        if sys.stderr.isatty() and state["final_answer"] is not None:
            from rich.console import Console

            Console(stderr=True).print(summary(state), style="dim", markup=False, highlight=False)

    def _settle(self) -> None:
        self._stop_spinner()
        if self._line_open:
            self._line_open = False
            print(flush=True)

    def _stop_spinner(self) -> None:
        if self._status:
            self._status.stop()
            self._status = None
