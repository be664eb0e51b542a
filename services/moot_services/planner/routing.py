"""Ranks branches by how near a question is to what each says it is for."""

import asyncio
import logging
import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from moot_contracts.hints import Offer
from moot_runtime.embeddings import Embedder
from moot_runtime.errors import SetupError

logger = logging.getLogger(__name__)

# Cosines of all-MiniLM-L6-v2. Below _NEAR a question is about something that no branch mentions.
_NEAR = 0.3
_CLEAR_LEAD = 0.05
_NEAR_FOR_NON_EXPERTS = 0.5
"""Higher, since such a branch declines what it cannot do and the time is lost."""


@dataclass(frozen=True)
class Ranking:
    branches: list[str]
    """Best first."""
    sure: bool
    special: bool = False
    """The first is not the generalist."""


def is_expert(branch: str) -> bool:
    return branch.startswith("expert.")


def generalist(offers: Mapping[str, Offer]) -> str:
    return min(filter(is_expert, offers), key=lambda name: name != "expert.general")


class Router:
    def __init__(self, embedder: Embedder, models: Mapping[str, str]) -> None:
        """`models` names the model of each expert whose settings are known."""
        self._embedder = embedder
        self._models = models
        self._vectors: dict[str, tuple[Offer, Any]] = {}

    async def rank(self, question: str, offers: Mapping[str, Offer], until: float) -> Ranking:
        general = generalist(offers)
        # Among experts that are far from a question, one that works things out is more use than a specialist.
        all_rounders = sorted(filter(is_expert, offers), key=lambda n: (n != general, offers[n].streams))
        if len(offers) == 1:
            return Ranking([general], sure=True)
        try:
            async with asyncio.timeout(until - time.time()):
                scores = await self._scores(question, offers)
        except (SetupError, TimeoutError) as error:
            logger.warning("Routing without embeddings: %r", error)
            return Ranking(all_rounders, sure=False)
        least = {name: _NEAR if is_expert(name) else _NEAR_FOR_NON_EXPERTS for name in scores}
        near = sorted((n for n in scores if n == general or scores[n] >= least[n]), key=lambda n: -scores[n])
        rivals = [name for name in near[1:] if scores[near[0]] - scores[name] < _CLEAR_LEAD]
        # Between the generalist and another prompt for its own model, the judge costs more than it can gain.
        tied = {near[0], *rivals}
        alike = tied <= self._models.keys() and len({self._models[name] for name in tied}) == 1
        sure = not rivals or (general in tied and alike)
        return Ranking(list(dict.fromkeys([*near, *all_rounders])), sure, special=near[0] != general)

    async def _scores(self, question: str, offers: Mapping[str, Offer]) -> dict[str, float]:
        for name, offer in offers.items():
            if name not in self._vectors or self._vectors[name][0] != offer:
                self._vectors[name] = offer, await self._embedder.embed([offer.description, *offer.examples])
        [asked] = await self._embedder.embed([question])
        return {name: float((self._vectors[name][1] @ asked).max()) for name in offers}
