"""Two-step questions over documents: `python -m benchmarks.research QUESTIONS CORPUS`.

A question has `question`, `answer` and `supporting_titles`; a page of the corpus has `title` and `text`.
Prints how often both pages are among the evidence, answer F1 beside the bare model's, and the critic's harm.
"""

import argparse
import asyncio
import html
import json
import re
from functools import partial
from pathlib import Path

from benchmarks.served import FRESH, each, mean, served
from moot.evaluation.scoring.words import token_f1, tokens
from moot_runtime.text.citations import uncited
from moot_runtime.text.claims import MARK, MARK_IN_PART
from tests.support.deployment import Deployment
from tests.support.library import upload

INSTRUCTIONS = "Give only the answer, in a few words, with no explanation."


def read(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text().splitlines()]


def body(answer: str | None) -> str:
    """Without citations, the list of sources and Moot's bracketed remarks."""
    return (
        uncited(re.split(r"\n\n(?:Sources:|\[)", answer or "")[0]).replace(MARK, "").replace(MARK_IN_PART, "")
    )


def holds(text: str, answer: str) -> bool:
    return f" {' '.join(tokens(answer))} " in f" {' '.join(tokens(text))} "


async def ask(moot: Deployment, mode: str, row: dict) -> dict:
    turns = [{"role": "system", "content": INSTRUCTIONS}, {"role": "user", "content": row["question"]}]
    state = await moot.ask(
        messages=turns, mode=mode, temperature=0, max_tokens=64, deadline_seconds=1800, headers=FRESH
    )
    drafts = [event["data"] for event in await moot.events(state["id"]) if event["event"] == "drafted"]
    draft = " ".join(section["text"] for section in drafts[0]["sections"]) if drafts else ""
    titles = {source["title"] for source in state["sources"]}
    answer, marked = body(state["final_answer"]), (state["critique"] or {}).get("verdict") == "disputed"
    return {
        **row,
        "given": state["final_answer"],
        "draft": draft,
        "claims": (state["critique"] or {}).get("claims"),
        "f1": token_f1(answer, row["answer"]),
        "both pages": {html.unescape(title) for title in row["supporting_titles"]} <= titles,
        "right draft": holds(body(draft), row["answer"]),
        "kept": holds(answer, row["answer"]) and not marked,
        "model calls": state["usage"]["model_calls"],
        "rounds": (state["research_result"] or {}).get("iteration_count", 0),
    }


async def measure(arguments: argparse.Namespace) -> dict[str, list[dict]]:
    rows = read(arguments.questions)[arguments.start :: arguments.step]
    pages = [f"# {html.unescape(page['title'])}\n\n{page['text']}" for page in read(arguments.corpus)]
    sides = {}
    for rounds in sorted(arguments.rounds, reverse=True):
        async with served({"research": {"rounds": rounds}}, scripted=arguments.evidence_only) as moot:
            for start in range(0, len(pages), 200):
                await upload(moot, {f"{start + n}.md": text for n, text in enumerate(pages[start:][:200])})
            modes = {f"up to {rounds} rounds": "auto"}
            if not (sides or arguments.evidence_only):
                modes = {"bare": "direct"} | modes
            # A run that stopped within these rounds anyway would be the same again.
            done = [row for row in list(sides.values())[-1] if row["rounds"] <= rounds] if sides else []
            asked = {row["question"] for row in done}
            for name, mode in modes.items():
                left = [row for row in rows if row["question"] not in asked]
                answers = done + await each(partial(ask, moot, mode), left, arguments.jobs)
                sides[name] = sorted(answers, key=lambda row: row["question"])
    return sides


def report(name: str, rows: list[dict], bare: list[dict] | None) -> None:
    print(f"{name}: {len(rows)} rows")
    for key in ("both pages", "rounds", *(("f1", "model calls") if bare else ())):
        print(f"  {key:12} {mean([float(row[key]) for row in rows])}")
    if bare and rows is not bare:
        right = [row for row in rows if row["right draft"]]
        harmed = sum(not row["kept"] for row in right)
        print(f"  f1 over bare {mean([a['f1'] - b['f1'] for a, b in zip(rows, bare, strict=True)])}")
        print(f"  the critic spoilt or marked {harmed} of {len(right)} right drafts")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", type=Path)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--start", type=int, default=0, help="the first row")
    parser.add_argument("--step", type=int, default=1, help="2 takes every other row")
    parser.add_argument("--rounds", type=int, nargs="+", default=[3, 1])
    parser.add_argument("--evidence-only", action="store_true", help="needs no language model")
    parser.add_argument("--save", type=Path, help="write every answer here, as JSON")
    parser.add_argument("-j", "--jobs", type=int, default=2)
    arguments = parser.parse_args()
    sides = asyncio.run(measure(arguments))
    if arguments.save:
        arguments.save.write_text(json.dumps(sides, indent=1))
    for name, rows in sides.items():
        report(name, rows, sides.get("bare"))


if __name__ == "__main__":
    main()
