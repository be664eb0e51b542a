"""Ranks branches by how near a question is to what each says it is for."""

import logging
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


def is_expert(branch: str) -> bool:
    return branch.startswith("expert.")


def generalist(offers: Mapping[str, Offer]) -> str:
    return min(filter(is_expert, offers), key=lambda name: name != "expert.general")


class Router:
    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._vectors: dict[str, tuple[Offer, Any]] = {}

    async def rank(self, question: str, offers: Mapping[str, Offer]) -> Ranking:
        general = generalist(offers)
        if len(offers) == 1:
            return Ranking([general], sure=True)
        try:
            scores = await self._scores(question, offers)
        except SetupError as error:
            logger.warning("Routing without embeddings: %s", error)
            return Ranking(sorted(filter(is_expert, offers), key=lambda name: name != general), sure=False)
        scores = {name: s for name, s in scores.items() if is_expert(name) or s >= _NEAR_FOR_NON_EXPERTS}
        ranked = sorted(scores, key=lambda name: -scores[name])
        if len(ranked) == 1 or all(scores[name] < _NEAR for name in ranked if name != general):
            return Ranking(sorted(ranked, key=lambda name: name != general), sure=True)
        return Ranking(ranked, sure=scores[ranked[0]] - scores[ranked[1]] >= _CLEAR_LEAD)

    async def _scores(self, question: str, offers: Mapping[str, Offer]) -> dict[str, float]:
        for name, offer in offers.items():
            if name not in self._vectors or self._vectors[name][0] != offer:
                self._vectors[name] = offer, await self._embedder.embed([offer.description, *offer.examples])
        [asked] = await self._embedder.embed([question])
        return {name: float((self._vectors[name][1] @ asked).max()) for name in offers}
