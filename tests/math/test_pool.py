"""Real worker processes: their caps, and that none is left behind."""

import asyncio
import contextlib
import sys
from fractions import Fraction

import psutil
import pytest

from moot_runtime.settings.math import MathSettings
from moot_services.math.pool import OverLimit, Pool, WorkerLost
from moot_services.math.reading.problem import read
from tests.support.deployment import eventually
from tests.support.patience import unhurried

ENDLESS = read("prime factors of (2^521 - 1)(2^607 - 1)")


def running(**settings):
    return Pool(MathSettings(**settings)).running()


async def works(pool):
    with unhurried():
        return (await pool.answer(read("6 * 7")))["text"] == "6 × 7 = 42"


def gone(pid):
    with contextlib.suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    return True


async def busy(pool):
    """A task that is under way, and the process that has it."""
    assert await works(pool)
    pid = pool.workers[0].child.process.pid
    before = psutil.Process(pid).cpu_times().user
    task = asyncio.create_task(pool.answer(ENDLESS))
    await eventually(lambda: psutil.Process(pid).cpu_times().user > before + 0.05)
    return task, pid


async def test_an_overrun_kills_the_worker_and_the_next_question_works():
    async with running(seconds=1, workers=1) as pool:
        assert await works(pool)
        pid = pool.workers[0].child.process.pid
        with pytest.raises(OverLimit, match=r"1 s \(math.seconds\)"):
            await pool.answer(ENDLESS)
        assert await works(pool)
        assert gone(pid)


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ("2**30**5", "1,000,000 digits"),
        ("3000!", "math.answer_chars"),
        pytest.param(
            "the first 100000 multiples of 2^3000000",
            "math.memory_mb",
            marks=pytest.mark.skipif(sys.platform != "linux", reason="Only Linux caps memory"),
        ),
    ],
)
async def test_each_cap_is_named(question, message):
    async with running(memory_mb=256, answer_chars=1000, seconds=60) as pool:
        with pytest.raises(OverLimit, match=message):
            await pool.answer(read(question))
        assert await works(pool)


async def test_a_busy_worker_holds_up_nothing_and_cancelling_kills_it():
    async with running(seconds=100) as pool:
        task, pid = await busy(pool)
        assert await works(pool)
        assert not task.done()
        task.cancel()
        await eventually(lambda: gone(pid))
        pids = [worker.child.process.pid for worker in pool.workers]
    assert all(map(gone, pids))


async def test_a_worker_that_dies_is_replaced():
    async with running(workers=1, seconds=100) as pool:
        task, pid = await busy(pool)
        psutil.Process(pid).kill()
        with pytest.raises(WorkerLost):
            await task
        assert await works(pool)
        idle = pool.workers[0].child.process
        idle.kill()
        await idle.wait()
        assert await works(pool)


async def test_starting_does_not_wait_for_sympy_and_one_worker_is_warmed():
    async with running() as pool:
        assert pool.workers[0].child is None
        await eventually(lambda: pool.workers[0].child)
        assert await works(pool)
        assert pool.workers[1].child is None


async def test_calculate():
    async with running() as pool:
        assert await pool.calculate("$1,200 * 15% + 9/11") == 180 + Fraction(9, 11)
        assert await pool.calculate("(2^3 - 0.5) / 3") == Fraction(5, 2)
        assert await pool.calculate("42") == 42
        for text in ("", "2^0.5", "1/0", "2 +", "x + 1", "what is 2 + 2", "9^9^9"):
            assert await pool.calculate(text) is None
