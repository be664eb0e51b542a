"""Compares two formulas with the math branch's grammar and its capped SymPy processes."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from moot.evaluation.scoring.verdict import Equivalent
from moot_runtime.settings.math import MathSettings
from moot_services.math.pool import OverLimit, Pool, WorkerLost
from moot_services.math.reading.problem import read
from moot_services.math.tree import BINDING, VARYING, Problem, Term, make, uses


@asynccontextmanager
async def open_algebra(settings: MathSettings) -> AsyncIterator[Equivalent]:
    pool: Pool | None = None
    known: dict[tuple[str, str], bool] = {}
    async with AsyncExitStack() as stack:

        async def equivalent(given: str, expected: str) -> bool:
            nonlocal pool
            if pool is None:  # Most files hold no formula, and never pay for SymPy.
                pool = Pool(settings)
                await stack.enter_async_context(pool.running())
            if (given, expected) not in known:
                known[given, expected] = await _differ_by_zero(pool, given, expected)
            return known[given, expected]

        yield equivalent


async def _differ_by_zero(pool: Pool, given: str, expected: str) -> bool:
    ours, theirs = [await asyncio.to_thread(_formula, text) for text in (given, expected)]
    if ours is None or theirs is None:
        return False
    # The derivative of x^2 equals 2x, but naming it is not working it out.
    if uses(ours, *BINDING, *VARYING) and not uses(theirs, *BINDING, *VARYING):
        return False
    difference = make("simplify", make("add", ours, make("neg", theirs)))
    try:
        reply = await pool.answer(Problem((make("compute", difference),)))
    except OverLimit, WorkerLost:
        return False
    return "detail" in reply and str(reply["detail"]["result"]) == "0"


def _formula(text: str) -> Term | None:
    """Each is read alone, so that a stray bracket in one cannot reach into the other."""
    # Without "+ 0", a lone number or letter is not read as something to simplify.
    match read(f"simplify {text} + 0"):
        case Problem(steps=(Term("compute", (Term("simplify", (formula,)),)),)):
            return formula
    return None
