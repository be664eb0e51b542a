"""A node's time limit."""

import asyncio
import contextlib
import time

import pytest

from moot_runtime.worker.endings import Endings, Guard


async def test_a_stall_across_the_deadline_leaves_time_to_hand_in_what_there_is():
    async def node():
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(0.01):
                time.sleep(0.3)
                await asyncio.Event().wait()
        return "So far"

    assert await Guard(Endings(), "run").limit(node(), 0.01) == "So far"


async def test_a_node_that_ignores_its_deadline_is_stopped():
    with pytest.raises(TimeoutError):
        await Guard(Endings(), "run").limit(asyncio.Event().wait(), 0.01)
