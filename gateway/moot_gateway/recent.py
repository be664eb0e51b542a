"""Keeps the chunks of open runs, so that a client that comes late can be given the text so far."""

from collections import OrderedDict
from collections.abc import Sequence

from nats.aio.msg import Msg

from moot_contracts.hints import CHUNK_STAGE
from moot_contracts.messages import Asked, Ended

_OVERHEAD = 512
"""About what a message, or a run with none, takes beyond its data."""


class RecentChunks:
    """When it is full the oldest run is forgotten. So is, in time, one whose ending was never heard."""

    def __init__(self, room: int = 32 * 2**20) -> None:
        self._room = room
        self._runs: OrderedDict[str, list[Msg]] = OrderedDict()

    def of(self, run_id: str) -> Sequence[Msg]:
        return self._runs.get(run_id, ())

    def hear(self, run_id: str, stage: str, hint: Msg) -> None:
        if stage == Asked.stage and run_id not in self._runs:
            self._runs[run_id] = []
            self._room -= _OVERHEAD
        elif stage == CHUNK_STAGE and run_id in self._runs:
            self._runs[run_id].append(hint)
            self._room -= _size(hint)
        elif stage == Ended.stage and run_id in self._runs:
            self._forget(run_id)
        while self._room < 0:
            self._forget(next(iter(self._runs)))

    def _forget(self, run_id: str) -> None:
        self._room += _OVERHEAD + sum(map(_size, self._runs.pop(run_id)))


def _size(hint: Msg) -> int:
    return len(hint.data) + _OVERHEAD
