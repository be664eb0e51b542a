"""Whether the thinking step helps where it fires: `python -m benchmarks.thinking FILE [-n ROWS]`.

A row has a `question` and a number as its `answer`. Each is put to the experts alone, in `deep` mode. Those
on which the thinking step ran are asked again with it switched off.
"""

import argparse
import asyncio
import json
import random
from decimal import Decimal
from functools import partial
from pathlib import Path

from benchmarks.served import FRESH, each, mean, served
from moot_runtime.text.figures import numbers_in
from tests.support.deployment import Deployment

INSTRUCTIONS = "Think step by step, then give the final answer on the last line as 'Answer: ...'"


async def ask(moot: Deployment, row: dict) -> dict:
    turns = [{"role": "system", "content": INSTRUCTIONS}, {"role": "user", "content": row["question"]}]
    limits = {"temperature": 0, "max_tokens": 400, "deadline_seconds": 3000}
    state = await moot.ask(messages=turns, mode="deep", without=["math", "tools"], headers=FRESH, **limits)
    words = (state["final_answer"] or "").partition("\n\n[")[0].split()
    last = next(filter(None, (numbers_in(f"= {word}") for word in reversed(words))), set())
    return {**row, "fired": bool(state["thinking_result"]), "right": last == {Decimal(row["answer"])}}


async def main(rows: list[dict], jobs: int) -> None:
    async with served() as moot:
        fired = [row for row in await each(partial(ask, moot), rows, jobs) if row["fired"]]
    print(f"It fired on {len(fired)} of {len(rows)}; right with it: {sum(row['right'] for row in fired)}")
    async with served({"thinking": {"threshold": 0}}) as moot:
        without = await each(partial(ask, moot), fired, jobs)
    gains = [ours["right"] - theirs["right"] for ours, theirs in zip(fired, without, strict=True)]
    print(f"Right without it: {sum(row['right'] for row in without)}; gain {mean(gains)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("-n", type=int, default=20)
    parser.add_argument("-j", "--jobs", type=int, default=2)
    arguments = parser.parse_args()
    every = [json.loads(line) for line in arguments.file.read_text().splitlines()]
    asyncio.run(main(random.Random(1).sample(every, arguments.n), arguments.jobs))
