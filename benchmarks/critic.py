"""The critic's verdicts on labelled claims: `python -m benchmarks.critic FILE`.

A row has `id`, `question`, `evidence`, `answer` and `supported`. Rows are grouped by the start of their `id`.
Each answer is handed to the real critic service as a draft. Beside it, the bare model is asked plainly.
"""

import argparse
import asyncio
import json
from collections import Counter
from functools import partial
from pathlib import Path

from benchmarks.served import FRESH, each, mean, served
from moot_contracts.hints import Offer
from moot_contracts.values import Source
from moot_runtime.node import branch
from tests.support.deployment import Deployment

PLAINLY = "Evidence: {evidence}\nClaim: {answer}\nIs the claim supported by the evidence? Answer Yes or No."


def drafting(rows: list[dict]):
    """Stands in for research. The system turn says which row to hand in."""

    async def draft(task, step):
        row = rows[int((await step.turns(task.conversation))[0].content)]
        source = Source(kind="document", title="Evidence", text=row["evidence"])
        return task.answered(row["answer"], sources=[source], worded=True)

    return branch("research", draft, lambda: Offer(description="Drafts", by_claim=True), slots=16)


async def judge(moot: Deployment, rows: list[dict], row: dict) -> dict:
    turns = [
        {"role": "system", "content": str(rows.index(row))},
        {"role": "user", "content": row["question"]},
    ]
    run = await moot.ask(messages=turns, mode="research", wait=False, deadline_seconds=1800, headers=FRESH)
    async with moot.http.stream("GET", f"/v1/runs/{run['id']}/events") as events:
        async for line in events.aiter_lines():
            data = json.loads(line[6:]) if line.startswith("data: ") else {}
            if claims := data.get("claims") or ((data.get("state") or {}).get("critique") or {}).get(
                "claims"
            ):
                break
    await moot.http.post(f"/v1/runs/{run['id']}/cancel")  # The first verdict is wanted, not the correction.
    found = {claim["verdict"] for claim in claims or ()}
    verdict = next((each for each in ("unsupported", "unchecked", "supported") if each in found), "unchecked")
    plain = await moot.ask(PLAINLY.format(**row), mode="direct", temperature=0, max_tokens=1)
    return {
        **row,
        "claims": claims,
        "verdict": verdict,
        "critic": verdict == ("supported" if row["supported"] else "unsupported"),
        "critic, unchecked read as no": (verdict == "supported") == row["supported"],
        "asked plainly": plain["final_answer"].lower().startswith("yes") == row["supported"],
    }


async def measure(rows: list[dict], jobs: int) -> list[dict]:
    async with served(
        services=["gateway", "planner", "aggregator", "merger", "critic", "expert.general"]
    ) as moot:
        await moot.start_own(drafting(rows))
        return await each(partial(judge, moot, rows), rows, jobs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--only", default="", help="the start of the IDs to take")
    parser.add_argument("--save", type=Path, help="write every verdict here, as JSON")
    parser.add_argument("-j", "--jobs", type=int, default=2)
    arguments = parser.parse_args()
    rows = [row for row in map(json.loads, arguments.file.open()) if row["id"].startswith(arguments.only)]
    judged = asyncio.run(measure(rows, arguments.jobs))
    if arguments.save:
        arguments.save.write_text(json.dumps(judged, indent=1))
    for group in sorted({row["id"].partition("-")[0] for row in judged}):
        own = [row for row in judged if row["id"].startswith(group)]
        print(f"{group}: {len(own)} rows, {dict(Counter(row['verdict'] for row in own))}")
        for key in ("critic", "critic, unchecked read as no", "asked plainly"):
            print(f"  {key:30} {mean([row[key] for row in own])}")
        print(f"  {'critic over asked plainly':30} {mean([r['critic'] - r['asked plainly'] for r in own])}")


if __name__ == "__main__":
    main()
