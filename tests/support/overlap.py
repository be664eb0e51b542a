"""Model calls that are under way at the same time."""

import itertools
import threading

from tests.support.deployment import eventually
from tests.support.model_server import Say


def in_company(text, wait=0):
    """A script whose first call does not end before a second has begun."""
    met, numbers = threading.Event(), itertools.count()

    def say(call):
        if next(numbers):
            met.set()
        return Say(text(call) if callable(text) else text, wait=wait, stall_after=0, resume=met)

    return say


async def most_at_once(calls):
    await eventually(lambda: all(call.ended for call in calls))
    return max(sum(other.started <= call.started < other.ended for other in calls) for call in calls)
