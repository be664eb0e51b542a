"""What research asks of a search engine."""

from dataclasses import dataclass
from typing import Protocol

from moot_runtime.errors import MootError


@dataclass(frozen=True)
class Hit:
    title: str
    url: str
    snippet: str


class SearchFailed(MootError):
    code = "search_failed"


class SearchBlocked(SearchFailed):
    """Asking again soon would only prolong it."""

    code = "search_blocked"


class Engine(Protocol):
    name: str
    """Safe to show: it holds no credentials."""

    async def search(self, query: str, limit: int) -> list[Hit]:
        """Empty only if there really is nothing to find. Raises SearchFailed."""
