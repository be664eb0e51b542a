"""Decides whether there is room for one more run. What is accepted is always finished."""

import shutil
import time

from moot_contracts.messages import Asked, Ended
from moot_runtime import flow
from moot_runtime.errors import Refused
from moot_runtime.host import Host
from moot_runtime.log.topology import BODIES_STREAM, RUNS

_RUNS_A_SLOT = 8
_ACCEPT_UP_TO = 0.9
"""Of `store.max_bytes`. The rest is for the runs in flight."""
_RECHECK_SECONDS = 1
_LEAST_FREE = 128 * 2**20
"""Of the embedded server's disk. One that fills up makes nats-server switch JetStream off."""


class Admission:
    def __init__(self, host: Host) -> None:
        self._host = host
        settings = host.settings
        self._limit = settings.limits.runs_in_flight or _RUNS_A_SLOT * sum(settings.back_ends().values())
        self._in_flight: set[str] = set()
        self._counted_at = self._weighed_at = float("-inf")
        self._stored_bytes = 0
        self._free_bytes = float("inf")

    def observe(self, run_id: str, stage: str) -> None:
        """Every gateway hears every run begin and end, so the limit is shared."""
        if stage == Asked.stage:
            self._in_flight.add(run_id)
        elif stage == Ended.stage:
            self.release(run_id)

    def release(self, run_id: str) -> None:
        self._in_flight.discard(run_id)

    async def admit(self, run_id: str, size: int) -> None:
        await self._weigh()
        if len(self._in_flight) >= self._limit:
            await self._recount()
        limit = self._host.settings.store.max_bytes
        if self._stored_bytes + size > limit * _ACCEPT_UP_TO:
            message = (
                f"The run log is full ({limit} bytes). Erase runs, raise store.max_bytes "
                "or lower store.retention_days."
            )
            raise Refused(507, "store_full", message)
        if self._free_bytes - size < _LEAST_FREE:
            message = (
                f"The disk that holds the data directory is full: under {_LEAST_FREE >> 20} MiB is free."
            )
            raise Refused(507, "store_full", message)
        if len(self._in_flight) >= self._limit:
            message = (
                f"{self._limit} runs are in flight, which is the limit (limits.runs_in_flight). Try again."
            )
            raise Refused(429, "too_many_runs", message)
        self._in_flight.add(run_id)
        self._stored_bytes += size

    async def _weigh(self) -> None:
        if time.monotonic() - self._weighed_at > _RECHECK_SECONDS:
            self._weighed_at = time.monotonic()
            js, settings = self._host.connection.jetstream(), self._host.settings
            if not settings.nats_url:
                self._free_bytes = shutil.disk_usage(settings.data_dir).free
            self._stored_bytes = sum([(await js.stream_info(s)).state.bytes for s in (RUNS, BODIES_STREAM)])

    async def _recount(self) -> None:
        """A lost hint must not hold a place for ever."""
        if time.monotonic() - self._counted_at > _RECHECK_SECONDS:
            self._counted_at = time.monotonic()
            for run_id in list(self._in_flight):
                if await self._host.log.records.last(flow.terminal(run_id)):
                    self.release(run_id)
