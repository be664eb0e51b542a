"""Plain chat, streamed from the real model: what Moot adds, with its default settings and so its cache."""

import argparse
import time

import httpx

from benchmarks.speed import questions, ratios, real
from benchmarks.speed.clients import chat
from benchmarks.speed.sides import BARE, SERVE, Sides
from tests.support.deployment import chunks

_QUESTIONS = 16


async def arrivals(http: httpx.AsyncClient, body: dict) -> list[float]:
    """The seconds after which each piece of content came."""
    start = time.perf_counter()
    async with http.stream("POST", "/v1/chat/completions", json=body | {"stream": True}) as response:
        return [
            time.perf_counter() - start
            async for event in chunks(response)
            if event.get("choices") and event["choices"][0]["delta"].get("content")
        ]


async def streaming(options: argparse.Namespace) -> None:
    """Plain chat, streamed from the real model"""
    rows = [row for row in questions.sample(options.mix, _QUESTIONS + 2, options.seed) if row.kind == "chat"]
    first, rate = {BARE: [], SERVE: []}, {BARE: [], SERVE: []}
    async with real.model() as model, Sides(model) as sides:
        del sides.config["cache"]
        bare = await sides.enter_async_context(httpx.AsyncClient(**real.client_options(model)))
        started = {
            BARE: (bare, model["name"].removeprefix("openai/")),
            SERVE: ((await sides.serve()).http, "moot"),
        }
        for turn, row in enumerate(rows):
            for name in ratios.rotated(list(started), turn):
                http, called = started[name]
                times = await arrivals(http, chat(row.question, called, temperature=0, max_tokens=40))
                if turn >= 2:
                    first[name].append(times[0])
                    rate[name].append(max(1, len(times) - 1) / (times[-1] - times[0] or times[0]))
    ratios.heading(f"Plain chat, streamed: {SERVE} / {BARE}")
    ratios.ratio("First token", first[SERVE], first[BARE], "s")
    ratios.ratio("Tokens a second", rate[SERVE], rate[BARE], "/s")
