"""Branches that a test defines."""

from moot_contracts.hints import Offer
from moot_runtime.node import branch
from tests.support.deployment import eventually


def own_branch(name, handle, slots=4):
    return branch(name, handle, lambda: Offer(description=name), slots=slots)


async def offered(moot, *names):
    async def check():
        return set(names) <= (await moot.host.roster.offers()).keys()

    await eventually(check)


async def gone(moot, name):
    async def check():
        return not await moot.host.roster.has(name)

    await eventually(check)
