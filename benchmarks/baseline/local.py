"""What Moot's nodes depend on, with no bus in between. Only the catalog of sources is read from NATS."""

import contextlib
from collections.abc import AsyncIterator
from dataclasses import dataclass

from moot import bus, catalogue
from moot_contracts.hints import Offer, Presence
from moot_contracts.messages import Message
from moot_contracts.values import Usage
from moot_runtime.embeddings import Embedder
from moot_runtime.host import Host
from moot_runtime.log.runlog import Entry
from moot_runtime.models.served import ServedModel
from moot_runtime.node import Service
from moot_runtime.settings import Settings
from moot_runtime.step import Step


class _Calls:
    def __init__(self) -> None:
        self._handlers = {}

    def serving(self, responder):
        self._handlers[responder.endpoint] = responder.handle
        return contextlib.nullcontext()

    async def call(self, endpoint, request, seconds):
        return await self._handlers[endpoint](request)


class _Models:
    """One model, whose server queues the calls."""

    def __init__(self, settings: Settings) -> None:
        self._model = ServedModel(settings.model("default"), None, None)

    def get(self, reference: str) -> ServedModel:
        return self._model


class _Log:
    """What one node may look up: the messages that the graph's state holds."""

    def __init__(self, messages: tuple[Message, ...]) -> None:
        self._messages = messages
        self.usage = Usage()

    async def turns(self, conversation):
        return conversation.turns

    async def get(self, kind, run_id, name="_"):
        return next((each for each in self._messages if isinstance(each, kind) and each.name == name), None)

    async def read(self, subject):
        return None

    async def write(self, message, cause=None):
        self.usage += message.visit.usage if message.visit else Usage()
        return Entry(0, message)

    async def hint(self, run_id, chunk):
        pass


@dataclass(frozen=True)
class Local:
    services: dict[str, Service]
    offers: dict[str, Offer]
    models: _Models

    def handler(self, service: str):
        return self.services[service].nodes[0].handle

    async def run(self, handle, message: Message, *known: Message) -> tuple[Message, Usage]:
        log = _Log(known)
        step = Step(message, log, self.models, service="graph", delivery=1, until=message.run.deadline)
        return await handle(message, step), log.usage + step.usage


@contextlib.asynccontextmanager
async def opened(settings: Settings) -> AsyncIterator[Local]:
    async with contextlib.AsyncExitStack() as stack:
        url = await stack.enter_async_context(bus.embedded(settings.data_dir))
        host = await stack.enter_async_context(Host.connect(settings, url, owns_topology=True))
        host.calls, host.models = _Calls(), _Models(settings)
        names = [name for name in catalogue.names(settings) if name not in ("gateway", "cache")]
        services = {service.name: service for service in catalogue.build(host, names, Embedder())}
        for name, service in services.items():
            await stack.enter_async_context(service.lifespan())
            for responder in service.responders:
                host.calls.serving(responder)
            host.roster.hear(Presence(service=name, replica="graph", offer=service.offer and service.offer()))
        await host.models.get("default").room(None)
        yield Local(services, await host.roster.offers(), host.models)
