"""Requests to JetStream. Those of nats-py cost several times as much, and a run makes some twenty."""

import asyncio
import itertools
from collections.abc import Sequence
from typing import Any
from weakref import WeakKeyDictionary

import nats.errors
from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.js.errors import APIError, NoStreamResponseError
from pydantic_core import from_json

_SECONDS = 4
"""A request is given up after between this and twice this."""


class _Inbox:
    def __init__(self, prefix: str) -> None:
        self.prefix = prefix
        self.numbers = itertools.count()
        self.awaited: dict[str, asyncio.Future[Msg]] = {}
        self._timing = False

    def expect(self, address: str) -> asyncio.Future[Msg]:
        loop = asyncio.get_running_loop()
        future = self.awaited[address] = loop.create_future()
        if not self._timing:
            self._give_up(())
        return future

    def _give_up(self, overdue: Sequence[asyncio.Future[Msg]]) -> None:
        """One timer serves all requests."""
        for future in overdue:
            if not future.done():
                future.set_exception(nats.errors.TimeoutError())
        self._timing = bool(self.awaited)
        if self._timing:
            asyncio.get_running_loop().call_later(_SECONDS, self._give_up, list(self.awaited.values()))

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
    future = inbox.expect(address := f"{inbox.prefix}.{next(inbox.numbers)}")
    try:
        await connection.publish(subject, data, address, headers)
        reply = await future
    finally:
        del inbox.awaited[address]
    if not reply.data:  # the server's own word that nobody is listening
        raise NoStreamResponseError
    said: dict[str, Any] = from_json(reply.data)
    if "error" in said:
        APIError.from_error(said["error"])
    return said
