"""Which services are running, as told by their announcements on core NATS."""

import asyncio
import time
from collections import Counter

from moot_contracts.hints import Offer, Presence

ANNOUNCE_EVERY = 5
_PRESUMED_GONE_AFTER = 3.5 * ANNOUNCE_EVERY
_ROLL_CALL_SECONDS = 0.3


class Roster:
    def __init__(self) -> None:
        self._replicas: dict[tuple[str, str], tuple[Presence, float]] = {}
        self._complete_at = 0.0

    def called(self) -> None:
        """A roll call has just gone out."""
        self._complete_at = time.monotonic() + _ROLL_CALL_SECONDS

    def hear(self, presence: Presence) -> None:
        key = presence.service, presence.replica
        if presence.leaving:
            self._replicas.pop(key, None)
        else:
            self._replicas[key] = presence, time.monotonic()

    async def offers(self) -> dict[str, Offer]:
        """The branches that have a live replica, by name."""
        return {each.service: each.offer for each in await self._present() if each.offer}

    async def replicas(self) -> Counter[str]:
        return Counter(each.service for each in await self._present())

    async def has(self, service: str) -> bool:
        return any(each.service == service for each in await self._present())

    async def _present(self) -> list[Presence]:
        if (wait := self._complete_at - time.monotonic()) > 0:
            await asyncio.sleep(wait)
        # Silence is measured against the last voice heard, so that losing the bus empties nothing.
        newest = max((heard for _, heard in self._replicas.values()), default=0)
        self._replicas = {k: v for k, v in self._replicas.items() if newest - v[1] < _PRESUMED_GONE_AFTER}
        return [presence for _, (presence, _) in sorted(self._replicas.items())]
