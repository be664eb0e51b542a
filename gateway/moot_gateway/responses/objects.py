"""A run as a response object, and its pieces as a response's events."""

from collections.abc import Iterator
from itertools import count
from typing import Any

from moot_contracts.state import RunState
from moot_contracts.values import ToolCall
from moot_gateway import sse
from moot_gateway.transcript import Piece
from moot_runtime.errors import Refused

PREFIX = "resp_"
Json = dict[str, Any]


def begun(run_id: str, created_at: float, echo: Json) -> Json:
    return echo | {
        "id": PREFIX + run_id,
        "object": "response",
        "created_at": int(created_at),
        "status": "in_progress",
        "error": None,
        "incomplete_details": None,
        "truncation": "auto",
        "output": [],
        "usage": None,
    }


def finished(state: RunState, echo: Json) -> Json:
    status = "completed" if state.finish == "stop" else "incomplete"
    items = [_call(state.id, index, call, status) for index, call in enumerate(state.tool_calls)]
    if state.final_answer or not items:
        items.insert(0, _message(state.id, status, [_part(state.final_answer or "")]))
    read, written = state.usage.prompt_tokens, state.usage.completion_tokens
    return begun(state.id, state.created_at, echo) | {
        "status": status,
        "completed_at": int(state.ended_at or 0) if status == "completed" else None,
        "incomplete_details": {"reason": "max_output_tokens"} if state.finish == "length" else None,
        "output": items,
        "usage": {
            "input_tokens": read,
            "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
            "output_tokens": written,
            "output_tokens_details": {"reasoning_tokens": 0},
            "total_tokens": read + written,
        },
    }


def failed(response: Json, error: Refused) -> Json:
    return response | {"status": "failed", "error": {"code": "server_error", "message": str(error)}}


def _message(run_id: str, status: str, content: list[Json]) -> Json:
    return {
        "id": f"msg_{run_id}",
        "type": "message",
        "role": "assistant",
        "status": status,
        "content": content,
    }


def _part(text: str) -> Json:
    return {"type": "output_text", "text": text, "annotations": [], "logprobs": []}


def _call(run_id: str, index: int, call: ToolCall, status: str) -> Json:
    head = {"id": f"fc_{run_id}_{index}", "type": "function_call", "status": status}
    return head | {"call_id": call.id, "name": call.name, "arguments": call.arguments}


class Events:
    """Each item is opened by its first piece, and all are closed from the stored answer."""

    def __init__(self, run_id: str) -> None:
        self._run_id = run_id
        self._numbers = count()
        self._places: dict[str | None, Json] = {}
        """Where each item is, by its call's ID. The message has none."""

    def event(self, kind: str, **fields: Any) -> str:
        return sse.event({"type": kind, "sequence_number": next(self._numbers), **fields}, name=kind)

    def add(self, piece: Piece) -> Iterator[str]:
        if isinstance(piece.of, ToolCall):
            yield from self._open(_call(self._run_id, piece.index, piece.of, "in_progress"))
            kind, place = "function_call_arguments", self._places[piece.of.id]
        else:
            yield from self._open(_message(self._run_id, "in_progress", []))
            kind, place = "output_text", self._places[None] | {"logprobs": []}
        if piece.text:
            yield self.event(f"response.{kind}.delta", delta=piece.text, **place)

    def finish(self, response: Json) -> Iterator[str]:
        if None not in self._places and response["output"][0]["type"] == "message":
            yield from self.add(Piece("content", ""))
        items = {item.get("call_id"): item for item in response["output"]}
        output = [items[key] | {"id": place["item_id"]} for key, place in self._places.items()]
        for item, place in zip(output, self._places.values(), strict=True):
            if item["type"] == "message":
                part = item["content"][0]
                yield self.event("response.output_text.done", text=part["text"], logprobs=[], **place)
                yield self.event("response.content_part.done", part=part, **place)
            else:
                call = {"name": item["name"], "arguments": item["arguments"]}
                yield self.event("response.function_call_arguments.done", **call, **place)
            yield self.event("response.output_item.done", output_index=place["output_index"], item=item)
        yield self.event(f"response.{response['status']}", response=response | {"output": output})

    def _open(self, item: Json) -> Iterator[str]:
        if (key := item.get("call_id")) in self._places:
            return
        index = len(self._places)
        self._places[key] = {"item_id": item["id"], "output_index": index}
        yield self.event("response.output_item.added", output_index=index, item=item)
        if key is None:
            self._places[key]["content_index"] = 0
            yield self.event("response.content_part.added", part=_part(""), **self._places[key])
