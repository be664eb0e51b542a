"""Stops work on a run as soon as the run ends."""

import asyncio
from collections.abc import Awaitable
from typing import Self

_WIND_DOWN = 0.15
"""How long after its time is up a node may take to hand in what it has."""


class Endings:
    def __init__(self) -> None:
        self.guards: dict[str, set[Guard]] = {}

    def announce(self, run_id: str) -> None:
        for guard in self.guards.get(run_id, ()):
            guard.end()


class Guard:
    """Watches one delivery's run, for as long as it is entered."""

    def __init__(self, endings: Endings, run_id: str) -> None:
        self.ended = False
        self._guards, self._run_id = endings.guards, run_id
        self._timeout: asyncio.Timeout | None = None

    def __enter__(self) -> Self:
        self._guards.setdefault(self._run_id, set()).add(self)
        return self

    def __exit__(self, *_: object) -> None:
        self._guards[self._run_id].remove(self)
        if not self._guards[self._run_id]:
            del self._guards[self._run_id]

    async def limit[T](self, work: Awaitable[T], seconds: float) -> T:
        """Raises TimeoutError soon after that long, or at once when the run ends."""
        time_up = asyncio.get_running_loop().call_later(seconds, self._wind_down)
        try:
            async with asyncio.timeout(None) as self._timeout:
                return await work
        finally:
            time_up.cancel()
            self._timeout = None

    def end(self) -> None:
        self.ended = True
        if self._timeout and not self._timeout.expired():
            self._timeout.reschedule(0)

    def _wind_down(self) -> None:
        """Counted from now: after a stall, a limit set in advance would come together with the node's own."""
        if self._timeout and not self.ended:
            self._timeout.reschedule(asyncio.get_running_loop().time() + _WIND_DOWN)
