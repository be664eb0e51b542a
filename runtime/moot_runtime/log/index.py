"""Each owner's runs, newest first: a chain of pages, each naming the one before."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator

from nats.aio.client import Client

from moot_contracts.state import IndexPage
from moot_runtime.log.stream import Stream
from moot_runtime.log.topology import INDEX, INDEX_SUBJECT


class Index:
    def __init__(self, connection: Client) -> None:
        self._pages = Stream(connection, INDEX)
        self._locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._waiting: defaultdict[str, dict[str, None]] = defaultdict(dict)
        self._heads: dict[str, int] = {}

    async def add(self, owner: str, run_id: str) -> None:
        """Runs that arrive while a page is being written share the next one."""
        waiting = self._waiting[owner]
        waiting[run_id] = None
        async with self._locks[owner]:
            if run_id in waiting:
                runs = tuple(waiting)
                await self._append(owner, runs)
                for written in runs:
                    del waiting[written]

    async def newest_first(
        self, owner: str, before: tuple[int, int] | None
    ) -> AsyncIterator[tuple[str, str]]:
        """Yields each run's ID and its cursor: the page's sequence and the run's place on it."""
        subject = f"{INDEX_SUBJECT}.{owner}"
        record = await (self._pages.at(before[0]) if before else self._pages.last(subject))
        while record and record.subject == subject:
            page = IndexPage.model_validate_json(record.data)
            runs = page.runs[: before[1]] if before and before[0] == record.sequence else page.runs
            for place in reversed(range(len(runs))):
                yield runs[place], f"{record.sequence}-{place}"
            record = await self._pages.at(page.previous) if page.previous else None

    async def _append(self, owner: str, runs: tuple[str, ...]) -> None:
        subject = f"{INDEX_SUBJECT}.{owner}"
        while True:
            head = self._heads.get(owner, 0)
            page = IndexPage(runs=runs, previous=head).model_dump_json().encode()
            if sequence := await self._pages.put(subject, page, after=head):
                self._heads[owner] = sequence
                return
            last = await self._pages.last(subject)
            self._heads[owner] = last.sequence if last else 0
