"""A mix of five kinds of question, with the documents and facts that they are about."""

import json
import random
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from benchmarks.research import INSTRUCTIONS as BRIEFLY
from benchmarks.speed.clients import chat
from benchmarks.speed.sides import Sides
from moot.commands.eval import INSTRUCTIONS as STEP_BY_STEP
from tests.support.library import upload

FOLDER = Path(__file__).parents[1] / "data/mix"
KINDS = {"chat": "", "exact": STEP_BY_STEP, "word": STEP_BY_STEP, "document": BRIEFLY, "graph": BRIEFLY}
"""Each with the instructions that every side is given."""


@dataclass(frozen=True)
class Question:
    kind: str
    question: str
    answer: str | list[str] | None

    def request(self, model: str) -> dict:
        return chat(self.question, model, KINDS[self.kind], temperature=0, max_tokens=400)


def _lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text().splitlines()]


def _examples(folder: Path) -> dict[str, str]:
    """For LangGraph's planner. They are never asked."""
    last = {row["kind"]: row["question"] for row in _lines(folder / "questions.jsonl")}
    return {"research": last["document"], "graph": last["graph"]}


def sample(folder: Path, each: int, seed: int) -> list[Question]:
    """The kinds take turns, so a larger sample begins with a smaller one."""
    examples = _examples(folder).values()
    rows = [Question(**row) for row in _lines(folder / "questions.jsonl") if row["question"] not in examples]
    random.Random(seed).shuffle(rows)
    by_kind = [[row for row in rows if row.kind == kind][:each] for kind in KINDS]
    return [row for turn in zip_longest(*by_kind) for row in turn if row]


async def ingest(sides: Sides, folder: Path) -> None:
    """Every system that is started after this has the mix's sources."""
    moot = sides.deployment()
    server = await moot.spawn("serve", "--port", "0")
    pages = [f"# {page['title']}\n\n{page['text']}" for page in _lines(folder / "documents.jsonl")]
    await upload(moot, {"facts.csv": (folder / "facts.csv").read_bytes()})
    for start in range(0, len(pages), 200):
        await upload(moot, {f"{n}.md": page for n, page in enumerate(pages[start:][:200], start)})
    server.terminate()
    await server.wait()
    sides.sources, sides.examples = moot.folder / "data", _examples(folder)
