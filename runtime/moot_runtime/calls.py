"""Questions between services that need a reply at once and are not worth storing: core NATS requests."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass

import nats.errors
from nats.aio.client import Client
from nats.aio.msg import Msg
from opentelemetry.trace import SpanKind
from pydantic import BaseModel

from moot_contracts import subjects
from moot_contracts.hints import Bid, Enquiry
from moot_contracts.values import Failure
from moot_runtime.errors import MootError, Unreachable
from moot_runtime.observing import telemetry

logger = logging.getLogger(__name__)


_FAILED = "Moot-Failed"


@dataclass(frozen=True)
class Endpoint[Q: BaseModel, A: BaseModel]:
    service: str
    name: str
    request: type[Q]
    reply: type[A]

    @property
    def subject(self) -> str:
        return f"{subjects.CALL}.{self.service}.{self.name}"


@dataclass(frozen=True)
class Responder[Q: BaseModel, A: BaseModel]:
    endpoint: Endpoint[Q, A]
    handle: Callable[[Q], Awaitable[A]]


def bids_of(branch: str) -> Endpoint[Enquiry, Bid]:
    return Endpoint(branch, "bid", Enquiry, Bid)


class Calls:
    def __init__(self, connection: Client) -> None:
        self._connection = connection

    async def call[Q: BaseModel, A: BaseModel](
        self, endpoint: Endpoint[Q, A], request: Q, seconds: float
    ) -> A:
        """Any one replica replies. Raises its error, or Unreachable if none does in time."""
        data = request.model_dump_json().encode()
        try:
            reply = await self._connection.request(
                endpoint.subject, data, timeout=max(seconds, 0.001), headers=telemetry.headers() or None
            )
        except nats.errors.NoRespondersError:
            raise Unreachable(f"the {endpoint.service} service is not running") from None
        except nats.errors.TimeoutError:
            raise Unreachable(f"the {endpoint.service} service did not reply in time") from None
        if _FAILED in (reply.headers or {}):
            failure = Failure.model_validate_json(reply.data)
            error = MootError(failure.message)
            error.code = failure.code
            raise error
        return endpoint.reply.model_validate_json(reply.data)

    @contextlib.asynccontextmanager
    async def serving[Q: BaseModel, A: BaseModel](self, responder: Responder[Q, A]) -> AsyncIterator[None]:
        replying: set[asyncio.Task[None]] = set()

        async def receive(request: Msg) -> None:
            task = asyncio.create_task(self._reply(responder, request))
            replying.add(task)
            task.add_done_callback(replying.discard)

        endpoint = responder.endpoint
        subscription = await self._connection.subscribe(endpoint.subject, endpoint.service, receive)
        try:
            yield
        finally:
            with contextlib.suppress(nats.errors.Error):
                await subscription.unsubscribe()
            for task in replying:
                task.cancel()
            await asyncio.gather(*replying, return_exceptions=True)

    async def _reply[Q: BaseModel, A: BaseModel](self, responder: Responder[Q, A], request: Msg) -> None:
        endpoint, headers = responder.endpoint, None
        name, parent = f"{endpoint.name} {endpoint.service}", request.headers or {}
        reply: BaseModel
        with telemetry.span(name, SpanKind.SERVER, {}, service=endpoint.service, parent=parent):
            try:
                reply = await responder.handle(endpoint.request.model_validate_json(request.data))
            except Exception as error:
                if not isinstance(error, MootError):
                    logger.exception("%s failed", name)
                fault = error if isinstance(error, MootError) else MootError.unexpected(error)
                telemetry.fail(fault.code)
                reply, headers = fault.failure, {_FAILED: "1"}
        with contextlib.suppress(nats.errors.Error):
            await self._connection.publish(request.reply, reply.model_dump_json().encode(), headers=headers)
