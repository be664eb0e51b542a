"""The gateway's `/v1/sources`, a page or a batch at a time."""

from collections.abc import Sequence
from typing import Any

import httpx

from moot.client import check

Source = dict[str, Any]

PATH = "/v1/sources"
_IDS_AT_ONCE = 200


async def listed(http: httpx.AsyncClient) -> list[Source]:
    """By name."""
    sources: dict[str, Source] = {}
    after = "0"
    while after:
        page = (await check(await http.get(PATH, params={"limit": 1000, "after": after}))).json()
        sources |= {source["name"]: source for source in page["data"]}
        after = page["next"]
    return [sources[name] for name in sorted(sources)]


async def remove(http: httpx.AsyncClient, sources: Sequence[Source]) -> list[Source]:
    outcomes = []
    for start in range(0, len(sources), _IDS_AT_ONCE):
        ids = [source["id"] for source in sources[start : start + _IDS_AT_ONCE]]
        outcomes += (await check(await http.delete(PATH, params={"id": ids}))).json()["data"]
    return outcomes
