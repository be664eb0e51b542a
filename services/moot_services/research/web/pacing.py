"""Spaces the searches of one instance, and leaves it alone for a while once it blocks."""

import asyncio
import math
import time

from moot_runtime.settings.search import SearchSettings
from moot_services.research.web.engines import SearchBlocked, SearchFailed

_LONGEST_REST = 3600
_MOST_DOUBLINGS = 5


class Pacer:
    def __init__(self, name: str, settings: SearchSettings) -> None:
        self._name = name
        self._settings = settings
        self._queue = asyncio.Lock()
        self._next_turn = 0.0
        self._resting_until = 0.0
        self._blocks = 0
        self._reason = ""

    async def turn(self) -> None:
        self._refuse_while_resting()
        try:
            async with asyncio.timeout(self._settings.max_wait), self._queue:
                await asyncio.sleep(self._next_turn - time.monotonic())
                self._refuse_while_resting()
                self._next_turn = time.monotonic() + self._settings.interval
        except TimeoutError:
            raise SearchFailed(
                f"{self._name} is busy: no turn came within {self._settings.max_wait:g} s (search.max_wait)."
            ) from None

    def blocked(self, reason: str, asked_rest: float = 0) -> SearchBlocked:
        now = time.monotonic()
        if now >= self._resting_until:  # Searches that were under way together count as one block.
            rest = self._settings.backoff * 2 ** min(self._blocks, _MOST_DOUBLINGS)
            self._resting_until = now + min(max(rest, asked_rest), _LONGEST_REST)
            self._blocks += 1
        self._reason = f"Search is blocked at {self._name}: {reason}."
        return SearchBlocked(self._reason)

    def answered(self) -> None:
        self._blocks = 0

    def _refuse_while_resting(self) -> None:
        if (left := self._resting_until - time.monotonic()) > 0:
            raise SearchBlocked(f"{self._reason} It is left alone for another {math.ceil(left)} s.")
