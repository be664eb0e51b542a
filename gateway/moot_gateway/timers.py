"""The gateway's own nodes. They run beside it because it is there whichever other service is not."""

from moot_contracts.messages import Asked, Ended
from moot_runtime import answers
from moot_runtime.log.archive import Archive
from moot_runtime.node import Node, Service
from moot_runtime.step import Step

_EXPIRIES_HELD = 256
"""Runs expire in about the order that they ended, so only the oldest need a timer."""


async def watchdog(asked: Asked, step: Step) -> Ended:
    """Ends a run that is still open at its deadline, with what there is."""
    return answers.salvage(asked.run, [entry.message for entry in await step.log.walk(asked.run.id)])


def build(archive: Archive) -> Service:
    async def expire(ended: Ended, _: Step) -> None:
        await archive.expire(ended.run.id)

    return Service(
        "gateway",
        [
            Node(Asked, watchdog, due=lambda asked: asked.run.deadline, to_the_end=True),
            Node(Ended, expire, slots=8, due=lambda ended: archive.expiry(ended.run), held=_EXPIRIES_HELD),
        ],
    )
