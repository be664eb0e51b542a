"""What this process knows of runs in their first moments, so that a quick run is not slowed by reads.

A message is written once, so a copy of it cannot go stale: it can only be erased, which ends its run. An
older run waits for a model or a timer, and beside that a read costs nothing.
"""

import time
from collections import OrderedDict
from dataclasses import dataclass

from nats.aio.client import Client

from moot_contracts.messages import Message
from moot_contracts.values import Run

_YOUNG_SECONDS = 2
_ENDINGS_KEPT = 8192
_LARGEST_KEPT = 16 * 1024


@dataclass(slots=True)
class Copy:
    data: bytes
    message: Message
    sequence: int | None = None
    """None while it is on its way to the log, where a rival may beat it."""
    cause: str | None = None
    """The subject of the message whose job, in this process, wrote it."""


class Recent:
    def __init__(self, connection: Client) -> None:
        self._connection = connection
        self._reconnects = 0
        self._hearing_since = float("inf")
        self._runs: OrderedDict[str, tuple[Run, set[str]]] = OrderedDict()
        self._copies: dict[str, Copy] = {}
        """By subject."""
        self._ended: OrderedDict[str, None] = OrderedDict()

    def listening(self) -> None:
        """From now on, `ended` is called for every run."""
        self._reconnects, self._hearing_since = self._connection.stats["reconnects"], time.time()

    def ended(self, run_id: str) -> None:
        self._forget(run_id)
        self._ended[run_id] = None
        if len(self._ended) > _ENDINGS_KEPT:
            self._ended.popitem(last=False)

    def has_heard(self, run: Run) -> bool:
        """The run is young, and this process has been connected for all of it."""
        if self._reconnects != self._connection.stats["reconnects"]:
            self.listening()
        return self._hearing_since < run.accepted_at and 0 <= time.time() - run.accepted_at < _YOUNG_SECONDS

    def vouches_for(self, run: Run) -> bool:
        """That it has not ended."""
        return run.id not in self._ended and self.has_heard(run)

    def keep(self, subject: str, copy: Copy) -> None:
        run = copy.message.run
        if len(copy.data) > _LARGEST_KEPT or not self.vouches_for(run):
            return
        if run.id not in self._runs:
            while self._runs and not self.vouches_for(oldest := next(iter(self._runs.values()))[0]):
                self._forget(oldest.id)
            self._runs[run.id] = run, set()
        self._runs[run.id][1].add(subject)
        self._copies[subject] = copy

    def copy(self, subject: str) -> Copy | None:
        return self._copies.get(subject)

    def _forget(self, run_id: str) -> None:
        for subject in self._runs.pop(run_id, (None, ()))[1]:
            del self._copies[subject]
