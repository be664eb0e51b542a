"""Warm SymPy processes. One that overruns, or whose task is cancelled, is killed and replaced."""

import asyncio
import json
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from fractions import Fraction
from typing import Any

from moot_runtime.children import Child
from moot_runtime.errors import MootError
from moot_runtime.settings.math import MathSettings
from moot_services.math.reading.problem import read_arithmetic
from moot_services.math.tree import Problem

Reply = dict[str, Any]
"""`text` and `detail` for an answer, or `declined` with the reason."""


class OverLimit(MootError):
    code = "math_limit"


class WorkerLost(MootError):
    code = "math_worker_lost"
    transient = True


class Worker:
    def __init__(self, settings: MathSettings) -> None:
        self._settings = settings
        self._launch: asyncio.Task[Child] | None = None
        self.child: Child | None = None

    def restart(self) -> asyncio.Task[Child]:
        """Does not wait, so that a task that is being cancelled can call it."""
        self._launch = asyncio.create_task(self._replace())
        return self._launch

    async def run(self, request: object) -> Reply:
        # Shielded: giving up on a task must not abandon a start that the next one needs.
        failed = self._launch and self._launch.done() and self._launch.exception()
        child = await asyncio.shield(self._launch if self._launch and not failed else self.restart())
        if not child.running:
            child = await asyncio.shield(self.restart())
        line = b""
        try:
            async with asyncio.timeout(self._settings.seconds):
                line = await _exchange(child, json.dumps(request).encode() + b"\n")
        except TimeoutError:
            raise OverLimit(
                f"The calculation was stopped at the limit of {self._settings.seconds:g} s (math.seconds)."
            ) from None
        finally:
            if not line:
                self.restart()
        if not line:
            raise WorkerLost("The SymPy process ended during the calculation.")
        reply: Reply = json.loads(line)
        if "limit" in reply:
            self.restart()  # It may be holding all the memory that it is allowed.
            raise OverLimit(reply["limit"])
        return reply

    async def close(self) -> None:
        if self._launch:
            self._launch.cancel()
            await asyncio.gather(self._launch, return_exceptions=True)
        if self.child:
            await self.child.stop()

    async def _replace(self) -> Child:
        if self.child:
            await self.child.stop()
        caps = (str(self._settings.memory_mb), str(self._settings.answer_chars))
        # -P keeps a stray sympy.py in the working directory from being imported.
        self.child = await Child.start(
            (sys.executable, "-P", "-m", "moot_services.math.computing.worker", *caps),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            limit=2**24,
        )
        await _exchange(self.child, b"")  # Its first line says that SymPy is imported.
        return self.child


async def _exchange(child: Child, request: bytes) -> bytes:
    """Empty if the process has ended."""
    assert child.process.stdin and child.process.stdout
    if not child.process.stdin.is_closing():
        child.process.stdin.write(request)
    return await child.process.stdout.readline()


class Pool:
    def __init__(self, settings: MathSettings) -> None:
        self.workers = [Worker(settings) for _ in range(settings.workers)]
        # Last in, first out: a second process starts only when two tasks overlap.
        self._idle: asyncio.LifoQueue[Worker] = asyncio.LifoQueue()
        for worker in reversed(self.workers):
            self._idle.put_nowait(worker)

    @asynccontextmanager
    async def running(self) -> AsyncIterator["Pool"]:
        self.workers[0].restart()
        try:
            yield self
        finally:
            await asyncio.gather(*(worker.close() for worker in self.workers))

    async def answer(self, problem: Problem) -> Reply:
        worker = await self._idle.get()
        try:
            return await worker.run(problem)
        finally:
            self._idle.put_nowait(worker)

    async def calculate(self, expression: str) -> Fraction | None:
        """None if the text is not arithmetic, or its value is not a rational number within the caps."""
        problem = await asyncio.to_thread(read_arithmetic, expression)
        try:
            ratio = (await self.answer(problem)).get("ratio") if problem else None
        except OverLimit:
            return None
        return Fraction(int(ratio[0], 16), int(ratio[1], 16)) if ratio else None
