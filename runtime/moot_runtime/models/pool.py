"""The models of one process, and the queue that each back end's calls share."""

import asyncio
from collections.abc import Iterable

from moot_runtime.local.server import LocalServer
from moot_runtime.models.litellm_model import LiteLLMModel
from moot_runtime.models.seam import Model
from moot_runtime.settings import ModelSettings, Settings


class Models:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._models: dict[ModelSettings, LiteLLMModel] = {}
        self._queues: dict[str, asyncio.Semaphore] = {}
        self._local: list[LocalServer] = []

    def get(self, reference: str) -> Model:
        return self._get(self._settings.model(reference))

    async def warm(self, references: Iterable[str]) -> None:
        """Loads now what the first call would wait for. Raises if a model is wrongly named."""
        await asyncio.gather(*(self._get(self._settings.model(name)).warm() for name in set(references)))

    async def aclose(self) -> None:
        await asyncio.gather(*(server.stop() for server in self._local))

    def _get(self, model: ModelSettings) -> LiteLLMModel:
        if model not in self._models:
            slots = self._settings.back_ends().get(model.back_end, model.slots)
            queue = self._queues.setdefault(model.back_end, asyncio.Semaphore(slots))
            local = None
            if source := model.local_source:
                local = LocalServer(source, model.assumed_context, slots, self._settings.data_dir)
                self._local.append(local)
            self._models[model] = LiteLLMModel(model, queue, local)
        return self._models[model]
