"""Clients that ask one question after another, as cheaply as they can: they share the cores."""

import asyncio
import statistics
import time
from collections.abc import Iterator
from dataclasses import dataclass

import aiohttp


@dataclass(frozen=True)
class Load:
    rate: float
    """Answers a second."""
    latency: float
    """The median, in seconds."""


def chat(question: str, model: str = "moot", instructions: str = "", **fields: object) -> dict:
    system = [{"role": "system", "content": instructions}] if instructions else []
    return {"model": model, "messages": [*system, {"role": "user", "content": question}], **fields}


async def drive(url: str, requests: Iterator[dict], clients: int) -> Load:
    """Until the requests run out. Any reply but an answer is an error."""
    latencies: list[float] = []

    async def client(http: aiohttp.ClientSession) -> None:
        for body in requests:
            asked = time.perf_counter()
            async with http.post(f"{url}/v1/chat/completions", json=body) as response:
                assert response.status == 200, await response.text()
                assert (await response.json())["choices"][0]["message"]["content"]
            latencies.append(time.perf_counter() - asked)

    async with aiohttp.ClientSession() as http:
        start = time.perf_counter()
        await asyncio.gather(*(client(http) for _ in range(clients)))
        return Load(len(latencies) / (time.perf_counter() - start), statistics.median(latencies))


def repeated(body: dict, seconds: float) -> Iterator[dict]:
    until = time.monotonic() + seconds
    while time.monotonic() < until:
        yield body
