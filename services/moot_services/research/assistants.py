"""Picks the persona that suits a question, by embedding."""

from typing import Any

from moot_runtime.embeddings import Embedder
from moot_services.research.record import Assistant

_LEAST_SIMILARITY = 0.15
_ASSISTANTS = [
    Assistant(type=kind, description=description, instructions=instructions)
    for kind, description, instructions in [
        (
            "general researcher",
            "People, places, organisations, sport, books, films and music",
            "Give the established facts, with their names and dates.",
        ),
        (
            "financial analyst",
            "Companies, markets, prices, revenue, investment, tax and the economy",
            "Give each figure with its currency and period, and tell forecasts from results.",
        ),
        (
            "medical researcher",
            "Health, symptoms, diseases, drugs, treatment and nutrition",
            "Say how strong the evidence is, and state risks beside benefits.",
        ),
        (
            "legal researcher",
            "Laws, rights, contracts, court cases, policies and regulations",
            "Name the rule, whom it binds and its exceptions.",
        ),
        (
            "technical researcher",
            "Software, programming, computers, networks, engineering and error messages",
            "Keep versions, commands and limits exact.",
        ),
        (
            "science writer",
            "Physics, chemistry, biology, space, climate, plants and animals",
            "Explain causes, keep the units, and tell findings from hypotheses.",
        ),
        (
            "historian",
            "History, wars, empires, rulers and events of past centuries",
            "Keep events in order, with their dates, and say where accounts differ.",
        ),
        (
            "travel guide",
            "Travel, visiting cities, sights, transport, hotels and visas",
            "Be practical: say where, when and what it costs.",
        ),
    ]
]


class Assistants:
    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._vectors: Any = None

    async def select(self, question: str) -> Assistant:
        if self._vectors is None:
            self._vectors = await self._embedder.embed([each.description for each in _ASSISTANTS])
        [asked] = await self._embedder.embed([question])
        scores = self._vectors @ asked
        return _ASSISTANTS[int(scores.argmax()) if scores.max() >= _LEAST_SIMILARITY else 0]
