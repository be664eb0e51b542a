"""Child processes that cannot outlive their parent, however it ends."""

import asyncio
import contextlib
import os
import signal
from collections.abc import Sequence
from typing import Any, Self

# The shell leaves a watcher on a pipe that only the parent can write to, then becomes the program.
# When the parent dies, even by SIGKILL, the pipe closes and the watcher signals the whole group.
# Unlike Linux's parent-death signal, this also works on macOS.
_TETHER = '(read -r _ <&"$1"; kill -s "$2" 0) >/dev/null 2>&1 & shift 2; exec "$@"'


class Child:
    def __init__(self, process: asyncio.subprocess.Process, tether: int, stop_signal: signal.Signals) -> None:
        self.process = process
        self._signal = stop_signal
        self._exit = asyncio.create_task(process.wait())
        self._exit.add_done_callback(lambda _: os.close(tether))  # lets the watcher go

    @classmethod
    async def start(
        cls,
        command: Sequence[str],
        *,
        stop_signal: signal.Signals = signal.SIGKILL,
        pass_fds: Sequence[int] = (),
        **options: Any,
    ) -> Self:
        """`options` go to `asyncio.create_subprocess_exec`. Ctrl-C on the terminal misses the child."""
        watched, tether = os.pipe()
        options.setdefault("stdin", asyncio.subprocess.DEVNULL)
        try:
            process = await asyncio.create_subprocess_exec(
                *("/bin/bash", "-c", _TETHER, "moot-tether", str(watched), stop_signal.name[3:], *command),
                pass_fds=(watched, *pass_fds),
                start_new_session=True,
                **options,
            )
        except BaseException:
            os.close(tether)
            raise
        finally:
            os.close(watched)
        return cls(process, tether, stop_signal)

    @property
    def running(self) -> bool:
        return self.process.returncode is None

    async def stop(self, patience: float = 10) -> None:
        self._send(self._signal)
        try:
            await asyncio.wait_for(self.process.wait(), patience)
        except TimeoutError:
            self._send(signal.SIGKILL)
            await self.process.wait()

    def _send(self, number: signal.Signals) -> None:
        if self.running:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self.process.pid, number)
