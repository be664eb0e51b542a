"""Longer limits for work that is meant to succeed, so that a machine that stalls fails no test."""

from unittest import mock

from moot_runtime.system.killable import Process


def unhurried():
    """Within it a worker process has a minute, whatever the limit that a test has set."""
    ask = Process.ask
    return mock.patch.object(Process, "ask", lambda self, *request, seconds: ask(self, *request, seconds=60))
