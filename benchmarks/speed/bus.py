"""What the run log costs, with nodes that do nothing."""

import argparse
import asyncio
import itertools
import random
import time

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
    async with Sides() as sides:
        full = await sides.empty(_TOGETHER)
        oldest = await _some_runs(full)
        await drive(full.url, itertools.repeat(_QUESTION, _STORED), _CLIENTS)
        rates, reads = {"full": [], "empty": []}, {"full": [], "empty": []}
        for turn in range(_ROUNDS):
            async with Sides() as new:
                fresh = await new.empty(_TOGETHER)
                runs = {"full": (full, oldest), "empty": (fresh, await _some_runs(fresh))}
                for name in ratios.rotated(list(runs), turn):
                    reads[name].append(await _reading(*runs[name]))
                    rates[name].append((await _load(runs[name][0])).rate)
        ratios.heading(f"{_STORED:,} runs already stored / an empty store")
        ratios.ratio("Answers a second", rates["full"], rates["empty"], "/s")
        ratios.ratio("Reading one of the oldest runs", reads["full"], reads["empty"], "s")


async def _some_runs(moot: Deployment) -> list[str]:
    runs = [(await moot.ask("Remember this one"))["id"] for _ in range(100)]
    await _reading(moot, runs)
    return runs


async def _reading(moot: Deployment, runs: list[str]) -> float:
    start = time.perf_counter()
    for run in random.Random(0).choices(runs, k=300):
        assert (await moot.state(run))["status"] == "completed"
    return (time.perf_counter() - start) / 300
