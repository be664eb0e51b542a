"""Finds the few tools nearest to a question, so that the prompt does not grow with their number."""

import re
from collections.abc import Sequence
from typing import Any

from moot_runtime.embeddings import Embedder
from moot_services.tools.catalog import Tool

# Cosines of all-MiniLM-L6-v2. A small model picks a tool rather than none, so far ones are not shown to it.
_NEAR = 0.2
_BEHIND_THE_BEST = 0.2


class Shortlist:
    def __init__(self, embedder: Embedder, size: int) -> None:
        self._embedder, self._size = embedder, size
        self._vectors: dict[str, Any] = {}

    async def nearest(self, question: str, tools: Sequence[Tool]) -> list[Tool]:
        """Best first."""
        if not tools:
            return []
        texts = [f"{re.sub(r'[_.-]+', ' ', tool.name)}: {tool.description[:300]}" for tool in tools]
        new = [text for text in texts if text not in self._vectors]
        asked, *vectors = await self._embedder.embed([question, *new])
        self._vectors.update(zip(new, vectors, strict=True))
        scores = [float(self._vectors[text] @ asked) for text in texts]
        least = max(_NEAR, max(scores) - _BEHIND_THE_BEST)
        ranked = sorted(zip(scores, tools, strict=True), key=lambda pair: -pair[0])
        return [tool for score, tool in ranked[: self._size] if score >= least]
