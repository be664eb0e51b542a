"""The models of one process, and the slots that each back end's calls share."""

import asyncio
import socket
from collections.abc import Iterable
from urllib.parse import urlsplit

from nats.aio.client import Client

from moot_runtime.local.server import LocalServer
from moot_runtime.models.fallback import Fallbacks
from moot_runtime.models.seam import Model
from moot_runtime.models.served import ServedModel
from moot_runtime.models.slots import Slots
from moot_runtime.settings import ModelSettings, Settings

_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


class Models:
    def __init__(self, settings: Settings, connection: Client) -> None:
        self._settings = settings
        self._connection = connection
        self._models: dict[ModelSettings, ServedModel] = {}
        self._slots: dict[str, Slots] = {}
        self._local: list[LocalServer] = []

    def get(self, reference: str) -> Model:
        first, *others = chain = self._settings.with_fallbacks(reference)
        if not others:
            return self._get(first)
        return Fallbacks([(model.name, self._get(model)) for model in chain], first.patience)

    async def warm(self, references: Iterable[str]) -> None:
        """Loads now what the first call would wait for. Raises if a model is wrongly named."""
        await asyncio.gather(*(self.get(name).room(None) for name in set(references)))

    async def aclose(self) -> None:
        await asyncio.gather(*(server.stop() for server in self._local))

    def _get(self, model: ModelSettings) -> ServedModel:
        if model not in self._models:
            count = self._settings.back_ends().get(model.back_end, model.slots)
            if model.back_end not in self._slots:
                ack_wait = self._settings.delivery.ack_wait
                self._slots[model.back_end] = Slots(self._connection, _place(model), count, ack_wait)
            local = None
            if source := model.local_source:
                local = LocalServer(source, model.assumed_context, count, self._settings.data_dir)
                self._local.append(local)
            self._models[model] = ServedModel(model, self._slots[model.back_end], local)
        return self._models[model]


def _place(model: ModelSettings) -> str:
    """On another machine, the same settings for a model on loopback mean another back end."""
    here = model.local_source or urlsplit(model.api_base or "").hostname in _THIS_MACHINE
    return f"{socket.gethostname()} {model.back_end}" if here else model.back_end
