"""Log lines: JSON with the run and trace that they belong to, or plain text on a terminal."""

import json
import logging
import sys
from collections.abc import Sequence
from contextvars import ContextVar
from datetime import UTC, datetime

from moot_runtime.observing import telemetry
from moot_runtime.observing.secrecy import scrubbed
from moot_runtime.settings import Settings

run_id: ContextVar[str | None] = ContextVar("run_id", default=None)


class _Formatter(logging.Formatter):
    def __init__(self, secrets: Sequence[str], *, as_json: bool) -> None:
        super().__init__()
        self._secrets = secrets
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        message = scrubbed(super().format(record), self._secrets)
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        if not self._as_json:
            return f"{time} {record.levelname} {record.name}: {message}"
        fields = {"time": time, "level": record.levelname.lower(), "logger": record.name, "message": message}
        places = {"run_id": run_id.get(), "trace_id": telemetry.trace_id(run_id.get())}
        return json.dumps(fields | {name: value for name, value in places.items() if value})


def to_stderr(settings: Settings) -> None:
    as_json = settings.logs.format == "json" or (settings.logs.format == "auto" and not sys.stderr.isatty())
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(settings.secrets(), as_json=as_json))
    logging.basicConfig(handlers=[handler], level=logging.WARNING)
    logging.captureWarnings(capture=True)
    # Only Moot's own: at lower levels, libraries log requests and prompts.
    for package in ("moot", "moot_gateway", "moot_services", "moot_runtime"):
        logging.getLogger(package).setLevel(settings.logs.level.upper())
