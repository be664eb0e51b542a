"""Warm SymPy processes. One that overruns, or whose task is cancelled, is killed and replaced."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from fractions import Fraction
from typing import Any

from moot_runtime.errors import MootError
from moot_runtime.settings.math import MathSettings
from moot_runtime.system.killable import Processes
from moot_services.math.reading.problem import read_arithmetic
from moot_services.math.tree import Problem

Reply = dict[str, Any]
"""`text` and `detail` for an answer, or `declined` with the reason."""


class OverLimit(MootError):
    code = "math_limit"


class WorkerLost(MootError):
    code = "math_worker_lost"
    transient = True


class Pool:
    def __init__(self, settings: MathSettings) -> None:
        self._seconds = settings.seconds
        caps = (str(settings.memory_mb), str(settings.answer_chars))
        self._processes = Processes(("moot_services.math.computing.worker", *caps), settings.workers)
        self.workers = self._processes.all

    @asynccontextmanager
    async def running(self) -> AsyncIterator[Pool]:
        self.workers[0].restart()
        try:
            yield self
        finally:
            await self._processes.aclose()

    async def answer(self, problem: Problem) -> Reply:
        request = json.dumps(problem).encode() + b"\n"
        async with self._processes.borrow() as worker:
            try:
                reply: Reply = json.loads(await worker.ask(request, seconds=self._seconds))
            except TimeoutError:
                raise OverLimit(
                    f"The calculation was stopped at the limit of {self._seconds:g} s (math.seconds)."
                ) from None
            except EOFError:
                raise WorkerLost("The SymPy process ended during the calculation.") from None
            if "limit" in reply:
                worker.restart()  # It may be holding all the memory that it is allowed.
                raise OverLimit(reply["limit"])
        return reply

    async def calculate(self, expression: str) -> Fraction | None:
        """None if the text is not arithmetic, or its value is not a rational number within the caps."""
        problem = await asyncio.to_thread(read_arithmetic, expression)
        try:
            ratio = (await self.answer(problem)).get("ratio") if problem else None
        except OverLimit:
            return None
        return Fraction(int(ratio[0], 16), int(ratio[1], 16)) if ratio else None
