"""How much memory llama.cpp may keep prompts in that it has read."""

import contextlib
import os
from pathlib import Path

_LEAST_MIB, _MOST_MIB = 1024, 4096
_CONTAINERS_LIMITS = (Path("/sys/fs/cgroup/memory.max"), Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"))


def prompt_cache_mib() -> int:
    """A GiB holds a dozen prompts of the default model: too few for each node's examples to stay in it."""
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    for limit in _CONTAINERS_LIMITS:
        with contextlib.suppress(OSError, ValueError):  # there is none, or it says "max"
            memory = min(memory, int(limit.read_text()))
    return max(_LEAST_MIB, min(_MOST_MIB, memory // 6 // 2**20))
