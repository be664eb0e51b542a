"""Tunes Python's garbage collector for a process with many modules and many short-lived objects."""

import gc

_ALLOCATIONS_A_COLLECTION = 20_000


def settle_in() -> None:
    """What has been loaded so far is never walked again, and the rest less often."""
    gc.freeze()
    gc.set_threshold(_ALLOCATIONS_A_COLLECTION)
