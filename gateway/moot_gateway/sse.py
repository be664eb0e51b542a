"""Server-sent events."""

import json
from collections.abc import AsyncIterator
from typing import Any

from fastapi.responses import StreamingResponse

KEEP_ALIVE = ": keep-alive\n\n"


def event(data: Any, *, name: str | None = None, id: int | None = None) -> str:
    """JSON escapes every line break, so no text can end the event or forge another."""
    fields = {"id": id, "event": name, "data": json.dumps(data, separators=(",", ":"))}
    return "".join(f"{field}: {value}\n" for field, value in fields.items() if value is not None) + "\n"


def stream(events: AsyncIterator[str], headers: dict[str, str]) -> StreamingResponse:
    unbuffered = {"Cache-Control": "no-cache", "X-Accel-Buffering": "no"}
    return StreamingResponse(events, media_type="text/event-stream", headers=unbuffered | headers)
