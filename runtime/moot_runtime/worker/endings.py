"""Stops work on a run as soon as the run ends."""

import asyncio
from collections.abc import Awaitable
from typing import Self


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
        """Raises TimeoutError after that long, or at once when the run ends."""
        try:
            async with asyncio.timeout(seconds) as self._timeout:
                return await work
        finally:
            self._timeout = None

    def end(self) -> None:
        self.ended = True
        if self._timeout and not self._timeout.expired():
            self._timeout.reschedule(0)
