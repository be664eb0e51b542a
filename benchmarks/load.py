"""Moot under load, on a scripted model: `python -m benchmarks.load [scaling] [overload] [memory]`."""

import argparse
import asyncio
import contextlib
import statistics
import tempfile
import time
from collections import Counter
from pathlib import Path

import psutil

from benchmarks.served import FRESH, each
from benchmarks.speed.ratios import timed
from tests.support.deployment import Deployment
from tests.support.model_server import ModelServer, Say

CODE = "Write a Python function that sorts a list"


async def answered(moot: Deployment, question: str) -> None:
    state = await moot.ask(question, FRESH)
    assert state["status"] == "completed", state


async def scaling(moot: Deployment, model: ModelServer) -> None:
    """The code expert's calls take a second, and each replica works on two at once."""
    model.script["expert"] = lambda call: Say("Done.", wait=1 if call.last == CODE else 0.2)
    moot.config["models"]["default"]["concurrency"] = 64
    moot.config["experts"] = {"code": {"slots": 2}}
    await moot.bus()
    for name in ("gateway", "planner", "aggregator", "expert.general"):
        await moot.spawn("service", name, "--port", "0")
    rates, replicas = {}, 0
    for wanted in (1, 4):
        while replicas < wanted:
            replicas += bool(await moot.spawn("service", "expert.code"))
        await asyncio.gather(*(answered(moot, CODE) for _ in range(2 * wanted)))
        count = 30 * wanted
        rates[wanted] = count / await timed(asyncio.gather(*(answered(moot, CODE) for _ in range(count))))
    print(f"4 replicas against 1: {rates[4] / rates[1]:.2f}x ({rates[4]:.2f} and {rates[1]:.2f} answers/s)")

    async def chat() -> float:
        return statistics.median([await timed(answered(moot, "Hello")) for _ in range(20)])

    idle = await chat()
    for _ in range(200):
        await moot.ask(CODE, FRESH, wait=False)
    busy = await chat()
    print(f"chat beside a backlog of 200: {busy / idle:.2f}x ({busy:.3f} s, and {idle:.3f} s with none)")


async def overload(moot: Deployment, model: ModelServer) -> None:
    """The back end can answer 8 questions a second. 80 a second are asked, for 30 seconds."""
    model.script["expert"] = Say("Done.", wait=1)
    await moot.spawn("serve", "--port", "0")
    await answered(moot, "Hello")

    async def ask(number: int) -> tuple[str, float]:
        await asyncio.sleep(number / 80)
        start = time.perf_counter()
        reply = await moot.http.post("/v1/runs", json={"query": f"Hello {number}"}, headers=FRESH)
        return reply.json()["status"] if reply.is_success else str(
            reply.status_code
        ), time.perf_counter() - start

    replies = await asyncio.gather(*map(ask, range(2400)))
    for outcome, count in Counter(outcome for outcome, _ in replies).items():
        seconds = [taken for kind, taken in replies if kind == outcome]
        print(f"at ten times capacity: {count} {outcome}, median {statistics.median(seconds):.3f} s")


async def memory(moot: Deployment, _: ModelServer) -> None:
    """One run in ten calls the model. The others are calculations."""
    server = psutil.Process((await moot.spawn("serve", "--port", "0")).pid)
    [bus] = [child for child in server.children(recursive=True) if child.name() == "nats-server"]
    for start in range(0, 50_000, 5000):
        questions = [f"Hello {n}" if n % 10 == 0 else f"What is {n} * 3?" for n in range(start, start + 5000)]
        seconds = await timed(each(lambda question: answered(moot, question), questions, 32))
        sizes = [process.memory_info().rss >> 20 for process in (server, bus)]
        print(
            f"{start + 5000} runs: Moot {sizes[0]} MiB, NATS {sizes[1]} MiB, {5000 / seconds:.0f} runs/s",
            flush=True,
        )


async def main(parts: list[str]) -> None:
    for part in parts:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, ModelServer() as model:
            async with contextlib.aclosing(Deployment(Path(folder), model)) as moot:
                del moot.config["delivery"]
                await PARTS[part](moot, model)


PARTS = {part.__name__: part for part in (scaling, overload, memory)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help="by default, all")
    asyncio.run(main(parser.parse_args().parts or list(PARTS)))
