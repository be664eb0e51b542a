"""A wall clock that stands still, so that a run meets its deadline where the test wants it to."""

import contextlib
import time
from types import SimpleNamespace
from unittest import mock


@contextlib.contextmanager
def stopped_clock(ago=0):
    """Within it no timer of a run falls due, unless the test moves `now`. On exit `ago` seconds have passed.

    A model call is still cut off once it has had the time that was left, and its step can then finish.
    """
    real = time.time
    clock = SimpleNamespace(now=real() - ago)
    with (
        mock.patch("time.time", lambda: clock.now or real()),
        mock.patch("moot_runtime.worker.endings._WIND_DOWN", 30),
    ):
        try:
            yield clock
        finally:
            clock.now = None  # A module imported meanwhile may have kept the stand-in.
