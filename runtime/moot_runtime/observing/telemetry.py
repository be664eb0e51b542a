"""OpenTelemetry: one trace a run, exported over OTLP when an endpoint is set."""

import asyncio
import os
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from functools import cache

from opentelemetry import trace
from opentelemetry.context import Context
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from opentelemetry.trace import Span, SpanContext, SpanKind, StatusCode, Tracer
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator
from opentelemetry.util.types import AttributeValue

from moot_contracts import subjects
from moot_runtime.errors import MootError, SetupError

# Not the global propagator, which would copy a caller's baggage into the run log.
_PROPAGATOR = TraceContextTextMapPropagator()
_service: ContextVar[str] = ContextVar("service", default="gateway")
_passed_on: ContextVar[dict[str, str] | None] = ContextVar("passed_on", default=None)
_TRACE_HEADERS = ("traceparent", "tracestate")
_NO_SPAN = nullcontext(trace.INVALID_SPAN)


def _otlp(setting: str) -> str | None:
    return os.getenv(f"OTEL_EXPORTER_OTLP_TRACES_{setting}") or os.getenv(f"OTEL_EXPORTER_OTLP_{setting}")


@cache
def _processor() -> BatchSpanProcessor | None:
    if not _otlp("ENDPOINT") or os.getenv("OTEL_TRACES_EXPORTER") == "none":
        return None
    if _otlp("PROTOCOL") not in (None, "http/protobuf"):
        raise SetupError(
            "Moot exports traces as OTLP over HTTP. Set OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf."
        )
    from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter

    return BatchSpanProcessor(OTLPSpanExporter())


@cache
def _tracer(service: str) -> Tracer:
    """A provider for each service, so that a trace looks the same from one process or from many."""
    name = f"{os.getenv('OTEL_SERVICE_NAME') or 'moot'}-{service}"
    provider = TracerProvider(resource=Resource.create({"service.name": name}), shutdown_on_exit=False)
    if processor := _processor():
        provider.add_span_processor(processor)
    return provider.get_tracer("moot")


@contextmanager
def exporting() -> Iterator[None]:
    """Checks the exporter's settings on entry, and sends what is left on exit."""
    processor = _processor()
    try:
        yield
    finally:
        if processor:
            processor.force_flush()


def span(
    name: str,
    kind: SpanKind,
    attributes: Mapping[str, AttributeValue],
    *,
    service: str | None = None,
    parent: Mapping[str, str] | None = None,
) -> AbstractContextManager[Span]:
    """`parent` holds the headers that name the parent span; without it the current span is the parent."""
    if _processor():
        return _recorded(name, kind, attributes, service, parent)
    return _NO_SPAN if parent is None else _PassingOn(_continued(parent))


def _continued(parent: Mapping[str, str]) -> dict[str, str]:
    """The headers of the caller's trace, if they are sound."""
    carrier: dict[str, str] = {}
    if "traceparent" in parent:
        _PROPAGATOR.inject(carrier, _PROPAGATOR.extract(parent, Context()))
    return carrier


@contextmanager
def _recorded(
    name: str,
    kind: SpanKind,
    attributes: Mapping[str, AttributeValue],
    service: str | None,
    parent: Mapping[str, str] | None,
) -> Iterator[Span]:
    token = _service.set(service or _service.get())
    context = None if parent is None else _PROPAGATOR.extract(parent)
    with _tracer(_service.get()).start_as_current_span(
        name, context, kind, attributes, record_exception=False, set_status_on_exception=False
    ) as current:
        try:
            yield current
        except asyncio.CancelledError:
            current.set_attribute("moot.cancelled", True)
            raise
        except Exception as error:
            fail(error.code if isinstance(error, MootError) else type(error).__name__)
            raise
        finally:
            _service.reset(token)


def fail(code: str) -> None:
    """Only the kind of error is recorded: its message may quote the question."""
    current = trace.get_current_span()
    current.set_attribute("error.type", code)
    current.set_status(StatusCode.ERROR)


def messaging(
    operation: str,
    name: str,
    subject: str,
    parent: Mapping[str, str] | None = None,
    attributes: Mapping[str, AttributeValue] | None = None,
) -> AbstractContextManager[object]:
    """The span in which a stage is sent, or in which a service processes the message with those headers."""
    if not _processor():
        return _NO_SPAN if parent is None else _PassingOn(parent)
    run_id, stage = subjects.locate(subject)
    known = {
        "messaging.system": "nats",
        "messaging.operation.name": operation,
        "messaging.operation.type": operation,
        "messaging.destination.name": subject,
        "messaging.destination.template": f"{subjects.LOG}.{{run}}.{{round}}.{stage}.{{name}}",
        "messaging.message.conversation_id": run_id,
        **(attributes or {}),
    }
    if parent is None:
        return span(f"{operation} {name}", SpanKind.PRODUCER, known)
    parent = {"traceparent": f"00-{run_id}-{run_id[:16]}-01", **parent}  # see `trace_id`
    return span(f"{operation} {name}", SpanKind.CONSUMER, known, service=name, parent=parent)


class _PassingOn:
    """A process that exports nothing makes no span, and hands the trace on as it came."""

    def __init__(self, parent: Mapping[str, str]) -> None:
        self._headers = {name: parent[name] for name in _TRACE_HEADERS if name in parent}

    def __enter__(self) -> Span:
        self._token = _passed_on.set(self._headers)
        return trace.INVALID_SPAN

    def __exit__(self, *_: object) -> None:
        _passed_on.reset(self._token)


def captures_content() -> bool:
    return os.getenv("OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT", "").lower() == "true"


def headers() -> dict[str, str]:
    """Names the current span to another process."""
    if (passed := _passed_on.get()) is not None:
        return passed
    carrier: dict[str, str] = {}
    _PROPAGATOR.inject(carrier)
    return carrier


def trace_id(run_id: str | None) -> str | None:
    """A run that began in no trace has one named after it, which no message need carry."""
    return headers().get("traceparent", "")[3:35] or run_id


def span_context(traceparent: str) -> SpanContext:
    return trace.get_current_span(_PROPAGATOR.extract({"traceparent": traceparent})).get_span_context()
