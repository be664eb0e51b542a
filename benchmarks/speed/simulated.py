"""Many clients on the mix, with a model whose speed is fixed: how many answers its slots are good for."""

import argparse
import asyncio
import json
from dataclasses import replace
from functools import partial

from benchmarks.speed import questions, ratios
from benchmarks.speed.clients import Load, drive
from benchmarks.speed.sides import APART, SERVE, STORES, Sides
from tests.support.deployment import Deployment
from tests.support.model_server import Call, ModelServer, Say

_SLOTS, _CLIENTS, _EACH_KIND, _ROUNDS = 8, 32, 24, 3
_READS, _WRITES = 400, 200
"""Tokens a second in each slot: ten times the default model's on 2 cores. Only the last turn is read,
since a server keeps a prompt's fixed start."""
_BRANCH_FOR = {"chat": "general", "exact": "math", "word": "math", "document": "research", "graph": "graph"}
_PROSE = " ".join(["Words."] * 60)
_SET_UP = "Step by step this comes to what follows.\n" * 6 + "So there are 6 * 7 = 42.\n#### 42"


class Simulated(ModelServer):
    """It plans one right branch, and its critic passes every draft: the least that the usual graph can do."""

    def __init__(self, rows: list[questions.Question]) -> None:
        super().__init__()
        self._kinds = {" ".join(row.question.split()): row.kind for row in rows}
        self._slots = asyncio.Semaphore(_SLOTS)
        self.script |= {"judge": self._plan, "expert": self._answer, "merger": self._merge, "pointer": "1"}

    def _plan(self, call: Call) -> str:
        return json.dumps({"1": [_BRANCH_FOR[self._kinds.get(call.last.removeprefix("1. "), "chat")]]})

    def _answer(self, call: Call) -> str:
        return _SET_UP if "stop" in call.body else _PROSE

    def _merge(self, call: Call) -> str:
        """It repeats what it was given, up to the length of an answer."""
        return " ".join(call.last.split("\n\nQuestion: ")[0].partition("\n")[2].split()[:60]) or "Unknown."

    async def _reply(self, request, call, say: Say):
        async with self._slots:
            self.calls.clear()
            paced = replace(say, wait=len(call.last) / 4 / _READS, pace=1 / _WRITES)
            return await super()._reply(request, call, paced)


async def _load(rows: list[questions.Question], side: Deployment) -> Load:
    return await drive(side.url, (row.request("moot") for row in rows), _CLIENTS)


async def simulated(options: argparse.Namespace) -> None:
    """A simulated model with 8 slots, and 32 clients"""
    rows = questions.sample(options.mix, _EACH_KIND, options.seed)
    with Simulated(rows) as model:
        async with Sides({"name": "openai/simulated", "api_base": model.url, "concurrency": _SLOTS}) as sides:
            await questions.ingest(sides, options.mix)
            started = {SERVE: await sides.serve(), APART: await sides.apart()}
            started |= {f"LangGraph, {store}": await sides.langgraph("usual", store) for store in STORES}
            started["LangGraph, sqlite, Moot's routing"] = await sides.langgraph("routed", "sqlite")
            results = await ratios.alternating(
                started,
                partial(_load, rows),
                _ROUNDS,
                warm=partial(_load, rows[:10]),
            )
    ratios.heading(f"A simulated model with {_SLOTS} slots; clients: {_CLIENTS}")
    ratios.loads(results, list(started)[:2], list(started)[2:])
