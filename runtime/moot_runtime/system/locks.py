"""File locks in the data directory. The kernel frees one when its holder dies, so none goes stale."""

import fcntl
import os
from pathlib import Path
from typing import BinaryIO

from moot_runtime.errors import SetupError


def try_lock(path: Path, *, shared: bool = False) -> BinaryIO | None:
    """The open file is the lock, for this process and any child that inherits it."""
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        file = path.open("ab")
    except OSError as error:
        raise SetupError(f"Cannot use the data directory {path.parent}: {error.strerror}.") from None
    try:
        fcntl.flock(file, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
    except BlockingIOError:
        file.close()
        return None
    return file


def is_held(path: Path) -> bool:
    """Whether somebody holds it exclusively."""
    probe = try_lock(path, shared=True)
    if probe:
        probe.close()
    return probe is None


def publish(path: Path, text: str) -> None:
    """Writes a file that only its owner can read, and that appears whole or not at all."""
    unfinished = path.with_name(f"{path.name}.{os.getpid()}")
    unfinished.touch(0o600)
    unfinished.write_text(text)
    unfinished.replace(path)
