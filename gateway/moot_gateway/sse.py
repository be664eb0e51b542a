"""Server-sent events."""

import json
from collections.abc import AsyncIterator
from typing import Any

import nats.errors
from fastapi.responses import StreamingResponse

from moot_gateway import errors
from moot_runtime.errors import Refused

KEEP_ALIVE = ": keep-alive\n\n"


def event(data: Any, *, name: str | None = None, id: int | None = None) -> str:
    """JSON escapes every line break, so no text can end the event or forge another."""
    fields = {"id": id, "event": name, "data": json.dumps(data, separators=(",", ":"))}
    return "".join(f"{field}: {value}\n" for field, value in fields.items() if value is not None) + "\n"


async def _or_error(events: AsyncIterator[str]) -> AsyncIterator[str]:
    """The status line has gone already, so an error becomes the last event."""
    try:
        async for each in events:
            yield each
    except Refused as refusal:
        yield event(errors.body(refusal))
    except nats.errors.Error as error:
        yield event(errors.body(errors.bus_fault(error)))


def stream(events: AsyncIterator[str], headers: dict[str, str]) -> StreamingResponse:
    unbuffered = {"Cache-Control": "no-cache", "X-Accel-Buffering": "no"}
    return StreamingResponse(_or_error(events), media_type="text/event-stream", headers=unbuffered | headers)
