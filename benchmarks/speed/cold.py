"""`moot ask` with no server running, beside the import of the library that calls models."""

import argparse
import asyncio
import os
import sys

from benchmarks.speed import ratios
from benchmarks.speed.sides import Sides


async def cold(_: argparse.Namespace) -> None:
    """`moot ask "17% of 240"` with no server running"""
    async with Sides() as sides:
        sides.config = {}

        async def ask() -> None:
            moot = sides.deployment()
            status, answer, errors = await moot.command("ask", "17% of 240")
            assert status == 0 and "40.8" in answer, errors
            assert not list(moot.settings().data_dir.glob("llama-*")), "a language model was loaded"

        async def load() -> None:
            offline = os.environ | {"LITELLM_LOCAL_MODEL_COST_MAP": "True"}
            process = await asyncio.create_subprocess_exec(
                sys.executable, "-c", "import litellm", env=offline
            )
            assert await process.wait() == 0

        results = await ratios.alternating({"ask": ask, "load": load}, lambda work: ratios.timed(work()), 7)
    ratios.heading("With no server running")
    ratios.ratio('moot ask "17% of 240" / python -c "import litellm"', results["ask"], results["load"], "s")
