"""What the run log costs, with nodes that do nothing."""

import argparse
import asyncio
import itertools

from benchmarks.speed import ratios
from benchmarks.speed.clients import Load, chat, drive, repeated
from benchmarks.speed.empty_nodes import SERVICES
from benchmarks.speed.sides import APART, SERVE, STORES, Sides
from tests.support.deployment import Deployment

_QUESTION = chat("What do five branches make of this?")
_TOGETHER, _APART = [SERVICES], [[name] for name in SERVICES]
_CLIENTS, _ROUNDS, _SECONDS = 32, 5, 2
_STORED = 50_000


async def _load(side: Deployment, clients: int = _CLIENTS) -> Load:
    load = await drive(side.url, repeated(_QUESTION, _SECONDS if clients > 1 else 0.5), clients)
    await asyncio.sleep(0.1)  # what a side does after its last answer must not slow the next
    return load


async def empty(_: argparse.Namespace) -> None:
    """Empty nodes, five branches"""
    async with Sides() as sides:
        ours = {SERVE: await sides.empty(_TOGETHER), APART: await sides.empty(_APART)}
        theirs = {f"LangGraph, {store}": await sides.langgraph("empty", store) for store in STORES}
        for clients in (_CLIENTS, 1):
            ratios.heading(f"Empty nodes, five branches; clients: {clients}")
            results = await ratios.alternating(ours | theirs, lambda s, n=clients: _load(s, n), _ROUNDS)
            ratios.loads(results, list(ours), list(theirs))


async def parallel(_: argparse.Namespace) -> None:
    """Five branches of 1 s each"""
    async with Sides() as sides:
        slow = ("--branch-seconds", "1")
        started = {SERVE: await sides.empty(_TOGETHER, *slow), APART: await sides.empty(_APART, *slow)}
        started["LangGraph, sqlite"] = await sides.langgraph("empty", "sqlite", *slow)
        results = await ratios.alternating(started, lambda s: drive(s.url, iter([_QUESTION]), 1), _ROUNDS)
        ratios.heading("Five branches of 1 s each")
        for name, loads in results.items():
            ratios.ratio(f"{name} / one branch", [load.latency for load in loads], [1] * _ROUNDS, "s")


async def stored(_: argparse.Namespace) -> None:
    """50,000 runs already stored"""
    results: dict[str, list[tuple[float, float, float]]] = {"full": [], "empty": []}
    async with Sides() as sides:
        full = await sides.empty(_TOGETHER)
        oldest = [await _some_runs(full) for _ in range(_ROUNDS)]
        await drive(full.url, itertools.repeat(_QUESTION, _STORED), _CLIENTS)
        for turn, old in enumerate(oldest):
            async with Sides() as new:
                fresh = await new.empty(_TOGETHER)
                stores = {"full": (full, old), "empty": (fresh, await _some_runs(fresh))}
                for name in ratios.rotated(list(stores), turn):
                    moot, runs = stores[name]
                    reads = [await ratios.timed(_read(moot, runs)) / len(runs) for _ in ("first", "again")]
                    results[name].append(((await _load(moot)).rate, *reads))
    ratios.heading(f"{_STORED:,} runs already stored / an empty store")
    labels = {"Answers a second": "/s", "Reading one of the oldest runs": "s", "Reading it again": "s"}
    for at, (label, unit) in enumerate(labels.items()):
        ratios.ratio(label, *([each[at] for each in found] for found in results.values()), unit)


async def _some_runs(moot: Deployment) -> list[str]:
    return [(await moot.ask("Remember this one"))["id"] for _ in range(200)]


async def _read(moot: Deployment, runs: list[str]) -> None:
    for run in runs:
        assert (await moot.state(run))["status"] == "completed"
