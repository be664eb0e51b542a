"""Moot with a planner, five branches, a merger and a critic that do nothing. All else is the real thing."""

import argparse
import asyncio
import contextlib
from functools import partial

import uvloop

from moot import catalogue
from moot.hosting import until_signalled
from moot_contracts.hints import Offer
from moot_contracts.messages import Asked, Drafted, Ended, Merge, Planned, Result, Task
from moot_contracts.values import Assignment, Plan, Section
from moot_runtime.embeddings import Embedder
from moot_runtime.host import Host
from moot_runtime.node import Node, Service, branch
from moot_runtime.settings import load
from moot_runtime.step import Step

BRANCHES = ("first", "second", "third", "fourth", "fifth")
REAL = ("gateway", "aggregator")
SERVICES = ("planner", *BRANCHES, "merger", "critic", *REAL[::-1])

_PLAN = Plan(assignments=tuple(Assignment(id=name, branch=name) for name in BRANCHES), route="judge")


async def plan(asked: Asked, _: Step) -> Planned:
    return Planned(run=asked.run, conversation=asked.conversation, plan=_PLAN, closes_at=asked.run.deadline)


async def answer(seconds: float, task: Task, _: Step) -> Result:
    if seconds:
        await asyncio.sleep(seconds)
    return task.answered("Done.")


async def merge(message: Merge, _: Step) -> Drafted:
    sections = (Section(part=0, text=message.evidence.findings[0].text, origin="merged"),)
    return Drafted(
        run=message.run, conversation=message.conversation, evidence=message.evidence, sections=sections
    )


async def criticise(draft: Drafted, _: Step) -> Ended:
    return Ended(run=draft.run, status="completed", answer=draft.sections[0].text)


async def serve(names: list[str], branch_seconds: float) -> None:
    settings, offer = load(), partial(Offer, description="Does nothing")
    empty = [
        Service("planner", [Node(Asked, plan)]),
        *(branch(name, partial(answer, branch_seconds), offer, slots=64) for name in BRANCHES),
        Service("merger", [Node(Merge, merge)]),
        Service("critic", [Node(Drafted, criticise)]),
    ]
    async with contextlib.AsyncExitStack() as stack:
        url, where = settings.nats_url.get_secret_value(), ""
        host = await stack.enter_async_context(Host.connect(settings, url, owns_topology=False))
        services = [*empty, *catalogue.build(host, REAL, Embedder())]
        await stack.enter_async_context(host.running([each for each in services if each.name in names]))
        if "gateway" in names:
            from moot_gateway.app import bind, serving, url_of

            listener = bind(settings, "127.0.0.1", 0)
            await stack.enter_async_context(serving(host, listener))
            where = f" at {url_of(listener)}/v1"
        await until_signalled(host, f"empty nodes{where}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="+", choices=SERVICES)
    parser.add_argument("--branch-seconds", type=float, default=0)
    uvloop.run(serve(**vars(parser.parse_args())))
