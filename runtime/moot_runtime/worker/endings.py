"""Stops work on a run as soon as the run ends."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager


class Guard:
    """Watches one delivery's run."""

    def __init__(self) -> None:
        self.ended = False
        self._timeout: asyncio.Timeout | None = None

    @asynccontextmanager
    async def limit(self, seconds: float) -> AsyncIterator[None]:
        """Raises TimeoutError after that long, or at once when the run ends."""
        if self.ended:
            raise TimeoutError
        try:
            async with asyncio.timeout(seconds) as self._timeout:
                yield
        finally:
            self._timeout = None

    def end(self) -> None:
        self.ended = True
        if self._timeout and not self._timeout.expired():
            self._timeout.reschedule(0)


class Endings:
    def __init__(self) -> None:
        self._guards: defaultdict[str, set[Guard]] = defaultdict(set)

    @contextmanager
    def guard(self, run_id: str) -> Iterator[Guard]:
        guard = Guard()
        self._guards[run_id].add(guard)
        try:
            yield guard
        finally:
            self._guards[run_id].discard(guard)
            if not self._guards[run_id]:
                del self._guards[run_id]

    def announce(self, run_id: str) -> None:
        for guard in self._guards.get(run_id, ()):
            guard.end()
