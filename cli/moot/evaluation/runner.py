"""Asks whatever a results file still lacks."""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

import httpx

from moot.evaluation.errors import Stopped
from moot.evaluation.gateway import ask
from moot.evaluation.results import BARE, Attempt, Conditions, Results, Side

Job = tuple[Side, str]
Record = Callable[[Attempt], Awaitable[None]]

GREETING = "Say hello."
CALCULATION = "What is 17 + 25?"
PAUSES = (1.0, 4.0)
OUTAGES_IN_A_ROW = 3


def jobs_left(
    results: Results, sides: Sequence[Side], questions: Sequence[str], redo: Collection[Side]
) -> list[Job]:
    jobs = []
    for number, question in enumerate(questions):
        # The sides take turns to go first, because the second finds the prompt in the back end's cache.
        first = number % len(sides)
        jobs += [(side, question) for side in (*sides[first:], *sides[:first])]
    return [job for job in jobs if job[0] in redo or not results.settled(*job)]


@dataclass
class Runner:
    http: httpx.AsyncClient
    conditions: Conditions
    pauses: Sequence[float] = PAUSES
    _outages: int = 0

    async def warm_up(self, sides: Iterable[Side]) -> None:
        """Keeps loading out of the first row's latency, and finds a bad setup before any row is failed."""
        unhurried = self.conditions.model_copy(update={"deadline_seconds": None})
        # The slower modes load nothing that auto does not.
        for side in dict.fromkeys(s if s == BARE else Side(mode="auto", without=s.without) for s in sides):
            for question in [GREETING] if side == BARE else [GREETING, CALCULATION]:
                if failure := (await self._persist(unhurried, side, question)).failure:
                    raise Stopped(f"The warm-up question failed ({side.name}): {failure.message}")

    async def run(self, jobs: Sequence[Job], concurrency: int, record: Record) -> None:
        queue, workers = iter(jobs), min(concurrency, len(jobs))
        try:
            async with asyncio.TaskGroup() as group:
                for _ in range(workers):
                    group.create_task(self._work(queue, workers, record))
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None

    async def _work(self, queue: Iterator[Job], concurrency: int, record: Record) -> None:
        for side, question in queue:
            attempt = await self._persist(self.conditions, side, question)
            await record(attempt.model_copy(update={"concurrency": concurrency}))
            self._outages = self._outages + 1 if attempt.retry else 0
            if attempt.retry and self._outages >= OUTAGES_IN_A_ROW:
                cause = attempt.failure.message if attempt.failure else "The model is unavailable."
                raise Stopped(f"Stopped after {self._outages} failures in a row. {cause}")

    async def _persist(self, conditions: Conditions, side: Side, question: str) -> Attempt:
        for pause in self.pauses:
            attempt = await ask(self.http, conditions, side, question)
            if not attempt.retry:
                return attempt
            await asyncio.sleep(pause)
        return await ask(self.http, conditions, side, question)
