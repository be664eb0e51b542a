"""Requests to JetStream. Those of nats-py cost several times as much, and a run makes some twenty."""

import asyncio
import itertools
from typing import Any
from weakref import WeakKeyDictionary

import nats.errors
from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.js.errors import APIError, NoStreamResponseError
from pydantic_core import from_json

_SECONDS = 5


class _Inbox:
    def __init__(self, prefix: str) -> None:
        self.prefix = prefix
        self.numbers = itertools.count()
        self.awaited: dict[str, asyncio.Future[Msg]] = {}

    async def receive(self, reply: Msg) -> None:
        if (future := self.awaited.get(reply.subject)) and not future.done():
            future.set_result(reply)


_inboxes: WeakKeyDictionary[Client, _Inbox] = WeakKeyDictionary()


async def request(
    connection: Client, subject: str, data: bytes, headers: dict[str, str] | None = None
) -> dict[str, Any]:
    """The server's reply. Raises the errors that nats-py's JetStream calls do."""
    if not (inbox := _inboxes.get(connection)):
        inbox = _Inbox(connection.new_inbox())
        await connection.subscribe(f"{inbox.prefix}.*", cb=inbox.receive)
        _inboxes[connection] = inbox
    loop, address = asyncio.get_running_loop(), f"{inbox.prefix}.{next(inbox.numbers)}"
    future = inbox.awaited[address] = loop.create_future()
    timer = loop.call_later(_SECONDS, _give_up, future)
    try:
        await connection.publish(subject, data, address, headers)
        reply = await future
    finally:
        timer.cancel()
        del inbox.awaited[address]
    if not reply.data:  # the server's own word that nobody is listening
        raise NoStreamResponseError
    said: dict[str, Any] = from_json(reply.data)
    if "error" in said:
        APIError.from_error(said["error"])
    return said


def _give_up(future: asyncio.Future[Msg]) -> None:
    if not future.done():
        future.set_exception(nats.errors.TimeoutError())
