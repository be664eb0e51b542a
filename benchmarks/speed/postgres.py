"""A Postgres server of the benchmark's own, from the programs that `make bench` puts in .venv."""

import asyncio
import contextlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import AsyncIterator
from pathlib import Path

from tests.support.deployment import eventually

_PROGRAMS = Path(sys.prefix) / "postgres"


@contextlib.asynccontextmanager
async def running() -> AsyncIterator[str]:
    """Yields its address: a socket in a private folder. A commit is written but not synced, as in NATS."""
    user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        options = {"user": user, "cwd": folder, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        create = ["initdb", "--no-sync", "--auth=trust", "--username=bench", "--encoding=UTF8", "data"]
        await asyncio.to_thread(subprocess.run, [_PROGRAMS / "run", *create], check=True, **options)
        serve = ["postgres", "-D", "data", "-k", folder, "--listen_addresses=", "--fsync=off"]
        with await asyncio.to_thread(subprocess.Popen, [_PROGRAMS / "run", *serve], **options) as server:
            try:
                state = Path(folder) / "data/postmaster.pid"
                await eventually(lambda: state.exists() and "ready" in state.read_text())
                yield f"host={folder} user=bench dbname=postgres"
            finally:
                server.send_signal(signal.SIGQUIT)
