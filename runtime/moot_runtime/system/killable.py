"""Warm processes for work that cannot be interrupted in a thread.

One that overruns, or whose task is cancelled, is killed and replaced. Its program calls `begin`,
then answers each request with one line.
"""

import asyncio
import resource
import sys
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from moot_runtime.system.children import Child

_LONGEST_REPLY = 2**30


def begin(memory_mb: int) -> None:
    """For the process itself: caps its memory, and tells the parent that it is ready."""
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if sys.platform == "linux":  # macOS refuses this limit.
        resource.setrlimit(resource.RLIMIT_AS, (memory_mb * 2**20,) * 2)
    print("ready", flush=True)


class Process:
    def __init__(self, program: Sequence[str]) -> None:
        self._program = program
        self._launch: asyncio.Task[Child] | None = None
        self.child: Child | None = None

    def restart(self) -> asyncio.Task[Child]:
        """Does not wait, so that a task that is being cancelled can call it."""
        self._launch = asyncio.create_task(self._replace())
        return self._launch

    async def ask(self, *request: bytes, seconds: float) -> bytes:
        """Raises TimeoutError if it overruns, and EOFError if it ends without a reply."""
        # Shielded: giving up on a task must not abandon a start that the next one needs.
        failed = self._launch and self._launch.done() and self._launch.exception()
        child = await asyncio.shield(self._launch if self._launch and not failed else self.restart())
        if not child.running:
            child = await asyncio.shield(self.restart())
        try:
            async with asyncio.timeout(seconds):
                line = await _exchange(child, request)
            if not line.endswith(b"\n"):
                raise EOFError
        except BaseException:
            self.restart()
            raise
        return line

    async def close(self) -> None:
        launch, self._launch = self._launch, None
        if launch:
            launch.cancel()
            await asyncio.gather(launch, return_exceptions=True)
        if self.child:
            await self.child.stop()

    async def _replace(self) -> Child:
        if self.child:
            await self.child.stop()
        # -P keeps a stray sympy.py or docx.py in the working directory from being imported.
        self.child = await Child.start(
            (sys.executable, "-P", "-m", *self._program),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            limit=_LONGEST_REPLY,
        )
        await _exchange(self.child, ())  # The line that `begin` prints.
        return self.child


async def _exchange(child: Child, request: Sequence[bytes]) -> bytes:
    assert child.process.stdin and child.process.stdout
    for part in request:
        if not child.process.stdin.is_closing():
            child.process.stdin.write(part)
    return await child.process.stdout.readline()


class Processes:
    """`program` is a module's name and its arguments. Nothing starts until it is needed."""

    def __init__(self, program: Sequence[str], count: int) -> None:
        self.all = [Process(program) for _ in range(count)]
        # Last in, first out: a second process starts only when two tasks overlap.
        self._idle: asyncio.LifoQueue[Process] = asyncio.LifoQueue()
        for process in reversed(self.all):
            self._idle.put_nowait(process)

    @asynccontextmanager
    async def borrow(self) -> AsyncIterator[Process]:
        process = await self._idle.get()
        try:
            yield process
        finally:
            self._idle.put_nowait(process)

    async def aclose(self) -> None:
        await asyncio.gather(*(process.close() for process in self.all))
