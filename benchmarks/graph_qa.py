"""Graph questions through the gateway: `python -m benchmarks.graph_qa FACTS QUESTIONS [--mode deep]`.

It starts a Moot of its own, on the models that `MOOT_CONFIG` or `MOOT_MODEL` names, or else the default.
QUESTIONS has a JSON object a line, with `question`, `answers` and `hops`. With no answers, the graph should
leave the question to others; such a run is cancelled as soon as the graph is out of it.
"""

import argparse
import asyncio
import contextlib
import json
import os
import statistics
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import httpx

from moot import bus, catalogue
from moot.hosting import hosting
from moot_gateway.app import bind, url_of
from moot_runtime import settings as settings_module
from moot_runtime.text.citations import uncited
from moot_runtime.text.words import mentions, words
from tests.support.deployment import eventually


@dataclass
class Outcome:
    row: dict
    state: dict

    @property
    def result(self) -> dict:
        return self.state["graph_result"] or {}

    @property
    def answers(self) -> list[str]:
        return self.result.get("answers", [])

    @property
    def right(self) -> bool:
        return set(self.answers) == set(self.row["answers"])

    @property
    def body(self) -> str:
        return (self.state["final_answer"] or "").partition("\n\nSources:")[0]

    @property
    def reworded(self) -> bool:
        return words(uncited(self.body)) != words(uncited(self.result["text"]))

    @property
    def harmed(self) -> bool:
        """The final answer has lost an entity, or disputes the graph."""
        disputed = (self.state["critique"] or {}).get("verdict") == "disputed"
        return disputed or (self.reworded and not all(mentions(self.body, name) for name in self.answers))


@contextlib.asynccontextmanager
async def serving(folder: Path):
    settings = settings_module.load({**os.environ, "MOOT_DATA_DIR": str(folder)})
    async with bus.embedded(folder / "bus") as url:
        with bind(settings, "127.0.0.1", 0) as listener:
            async with (
                hosting(settings, url, catalogue.names(settings), listener, alone=True),
                httpx.AsyncClient(base_url=url_of(listener), timeout=None, trust_env=False) as http,
            ):
                yield http


async def ask(http: httpx.AsyncClient, row: dict, mode: str) -> Outcome:
    request = {"query": row["question"], "mode": mode, "wait": False}
    run = (await http.post("/v1/runs", json=request, headers={"Cache-Control": "no-cache"})).json()["id"]

    async def settled() -> dict | None:
        state = (await http.get(f"/v1/runs/{run}")).json()
        planned = state["plan"] and [each["branch"] for each in state["plan"]["assignments"]]
        declined = (state["graph_result"] or {}).get("status", "answered") != "answered"
        return (
            state
            if state["status"] != "running" or declined or (planned and "graph" not in planned)
            else None
        )

    state = await eventually(settled, 3600)
    await http.post(f"/v1/runs/{run}/cancel")
    return Outcome(row, state)


def report(outcomes: list[Outcome]) -> None:
    for hops in sorted({each.row["hops"] for each in outcomes}):
        group = [each for each in outcomes if each.row["hops"] == hops]
        counts = Counter("right" if o.right else "wrong" if o.answers else "left" for o in group)
        label = f"{hops}-hop" if hops else "not for the graph"
        print(
            f"{label}: {counts['right']} of {len(group)} right, {counts['wrong']} answered wrongly, "
            f"{counts['left']} left to other branches"
        )
    answered = [each for each in outcomes if each.answers]
    right = [each for each in answered if each.right]
    exact = Counter(each.right for each in answered if each.result["exact"])
    print(f"Marked exact: {exact[True]} right, {exact[False]} wrong")
    unaided = sum(not each.state["usage"]["model_calls"] for each in answered)
    print(f"Answered with no model call: {unaided} of {len(answered)}")
    print(
        f"Of {len(right)} right answers, the merger or critic reworded {sum(o.reworded for o in right)} "
        f"and harmed {sum(o.harmed for o in right)}"
    )
    if seconds := [each.state["ended_at"] - each.state["created_at"] for each in answered]:
        print(f"Median time of an answered run: {statistics.median(seconds):.3f} s")


async def main(facts: Path, rows: list[dict], mode: str) -> None:
    outcomes = []
    with tempfile.TemporaryDirectory() as folder:
        async with serving(Path(folder)) as http:
            start = time.perf_counter()
            with facts.open("rb") as file:
                [added] = (await http.post("/v1/sources", files={"file": (facts.name, file)})).json()["data"]
            print(f"{facts.name}: {added['outcome']} in {time.perf_counter() - start:.1f} s")
            for row in rows:
                outcomes.append(outcome := await ask(http, row, mode))
                if not outcome.right or (outcome.answers and outcome.harmed):
                    got = outcome.body[:200] if outcome.right else outcome.answers[:4]
                    print(f"  {row['question']!r}: wanted {row['answers'][:4]}, got {got!r}", flush=True)
    report(outcomes)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("facts", type=Path)
    parser.add_argument("questions", type=Path)
    parser.add_argument("--mode", default="auto", choices=["auto", "deep"])
    parser.add_argument("--rows", choices=["odd", "even"], help="only these, counted from 1")
    arguments = parser.parse_args()
    every = [json.loads(line) for line in arguments.questions.read_text("utf-8").splitlines() if line.strip()]
    chosen = every[arguments.rows == "even" :: 2] if arguments.rows else every
    asyncio.run(main(arguments.facts, chosen, arguments.mode))
