"""Follows runs as they happen. Hints make it quick; reading the log makes it right."""

import asyncio
import contextlib
import logging
from collections import defaultdict, deque
from collections.abc import AsyncIterator, Callable, Iterator

import nats.errors
from nats.aio.msg import Msg
from pydantic import ValidationError

from moot_contracts import subjects
from moot_contracts.hints import CHUNK_STAGE, Chunk
from moot_contracts.messages import STAGES, Ended
from moot_gateway.recent import RecentChunks
from moot_runtime.errors import Refused, Unreadable
from moot_runtime.log.runlog import SEQUENCE, Entry, RunLog
from moot_runtime.log.stream import Record

logger = logging.getLogger(__name__)

_SILENCE = 2
"""After this many seconds with no hint, the log is read in case one was lost."""
_BACKLOG = 20_000


class Watch:
    def __init__(self, log: RunLog, run_id: str) -> None:
        self.run_id = run_id
        self.known: dict[str, Entry] = {}
        self._hints: deque[Msg | None] = deque()
        self._waiter: asyncio.Future[None] | None = None
        self._only_the_end = False
        self._log = log

    def hear(self, hint: Msg | None) -> None:
        """None dismisses it."""
        if hint and self._only_the_end and self._sleeps_through(hint):
            return
        if len(self._hints) < _BACKLOG:
            self._hints.append(hint)
        self._wake()

    async def follow(self, *, gapless: bool = False) -> AsyncIterator[Entry | Chunk | None]:
        """Ends with the run's Ended. None marks a silence. `gapless` reads more, to miss no entry."""
        given: set[int] = set()
        news = sorted(self.known.values(), key=SEQUENCE) or await self._catch_up()
        while True:
            for entry in news:
                if entry.sequence not in given:
                    given.add(entry.sequence)
                    yield entry
                    if isinstance(entry.message, Ended):
                        return
            while isinstance(heard := await self._next(), Chunk):
                yield heard
            if heard is None:
                yield None
            else:
                self.known[heard.message.subject] = heard
            news = await self._catch_up() if gapless or heard is None else [heard]

    async def wait(self) -> None:
        self._only_the_end = True
        async for _ in self.follow():
            pass

    def _sleeps_through(self, hint: Msg) -> bool:
        """A chunk, or a message that this process has read already. It never has the end."""
        if _is_chunk(hint):
            return True
        if entry := self._log.recall(record := _record(hint)):
            self.known[record.subject] = entry
        return entry is not None

    async def _catch_up(self) -> list[Entry]:
        """Reads until a pass finds nothing new, so that no entry is passed over for a later one."""
        try:
            while True:
                count = len(self.known)
                entries = await self._log.walk(self.run_id, self.known)
                if len(self.known) == count:
                    return entries
        except nats.errors.Error as error:
            logger.debug("Cannot read run %s just now: %r", self.run_id, error)
            return []

    async def _next(self) -> Entry | Chunk | None:
        if not (self._hints or await self._hint_comes()):
            return None
        if (hint := self._hints.popleft()) is None:
            message = f"The gateway is stopping. The run goes on, at /v1/runs/{self.run_id}."
            raise Refused(503, "gateway_stopping", message)
        try:
            if _is_chunk(hint):
                return Chunk.model_validate_json(hint.data)
            return await self._log.open(_record(hint))
        except ValidationError, Unreadable, nats.errors.Error:
            return None

    async def _hint_comes(self) -> bool:
        """A queue with a timeout would cost several times as much, on every token."""
        loop = asyncio.get_running_loop()
        self._waiter, timer = loop.create_future(), loop.call_later(_SILENCE, self._wake)
        try:
            await self._waiter
        finally:
            timer.cancel()
        return bool(self._hints)

    def _wake(self) -> None:
        if self._waiter and not self._waiter.done():
            self._waiter.set_result(None)


def _is_chunk(hint: Msg) -> bool:
    return subjects.locate(hint.subject)[1] == CHUNK_STAGE


def _record(hint: Msg) -> Record:
    headers = hint.headers or {}
    return Record(headers["Nats-Subject"], int(headers["Nats-Sequence"]), hint.data, headers)


class Watches:
    """Shares the gateway's one subscription among the requests that wait on runs."""

    def __init__(self, log: RunLog, observe: Callable[[str, str], None]) -> None:
        self._log = log
        self._observe = observe
        self._open: defaultdict[str, set[Watch]] = defaultdict(set)
        self._recent = RecentChunks()

    @contextlib.contextmanager
    def open(self, run_id: str) -> Iterator[Watch]:
        watch = Watch(self._log, run_id)
        self._open[run_id].add(watch)
        try:
            yield watch
        finally:
            self._open[run_id].discard(watch)
            if not self._open[run_id]:
                del self._open[run_id]

    def replay(self, watch: Watch) -> None:
        """Call it as soon as the watch is open, so that each chunk comes once and in order."""
        for hint in self._recent.of(watch.run_id)[: _BACKLOG // 2]:
            watch.hear(hint)

    def dismiss(self) -> None:
        """Ends every wait with an error that says where the run is."""
        for run_id in self._open:
            self._pass_on(run_id, None)

    async def hear(self, hint: Msg) -> None:
        run_id, stage = subjects.locate(hint.subject)
        self._observe(run_id, stage)
        self._recent.hear(run_id, stage, hint)
        if stage == CHUNK_STAGE or stage in STAGES:
            self._pass_on(run_id, hint)

    def _pass_on(self, run_id: str, hint: Msg | None) -> None:
        for watch in self._open.get(run_id, ()):
            watch.hear(hint)
