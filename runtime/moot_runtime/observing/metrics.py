"""Prometheus metrics of this process. No label holds anything that a user wrote."""

from functools import cache

from prometheus_client import CONTENT_TYPE_LATEST, Counter, Gauge, Histogram, generate_latest

from moot_contracts.messages import Ended, Message
from moot_contracts.values import Usage

CONTENT_TYPE = CONTENT_TYPE_LATEST
_SECONDS = (0.005, 0.025, 0.1, 0.25, 1, 2.5, 5, 10, 30, 60, 120, 300, 900)

_STEP_SECONDS = Histogram(
    "moot_step_seconds", "A service's work on one message", ["service"], buckets=_SECONDS
)
ERRORS = Counter("moot_errors", "Steps that failed, tried again or not", ["service", "code"])
REQUESTS = Counter("moot_http_requests", "Requests to the API", ["route", "status"])
BACKLOG = Gauge("moot_backlog", "Messages that wait for a service or are being worked on", ["service"])
_RUN_SECONDS = Histogram("moot_run_seconds", "From question to ending", ["mode", "status"], buckets=_SECONDS)
_CACHE_HITS = Counter("moot_cache_hits", "Runs answered from the cache")
_MODEL_CALLS = Counter("moot_model_calls", "Calls of a model", ["model", "outcome"])
_TOKENS = Counter("moot_model_tokens", "Tokens read and written", ["model", "kind"])

step_seconds = cache(_STEP_SECONDS.labels)


def stored(message: Message) -> None:
    """Called by the one writer that won, so that a run counts once over all processes."""
    if isinstance(message, Ended) and not message.erased:
        _RUN_SECONDS.labels(message.run.mode, message.status).observe(message.at - message.run.accepted_at)
        _CACHE_HITS.inc(message.match is not None)


def called(model: str, outcome: str, usage: Usage | None = None) -> None:
    _MODEL_CALLS.labels(model, outcome).inc()
    if usage:
        _TOKENS.labels(model, "prompt").inc(usage.prompt_tokens)
        _TOKENS.labels(model, "completion").inc(usage.completion_tokens)


def text() -> bytes:
    return generate_latest()
