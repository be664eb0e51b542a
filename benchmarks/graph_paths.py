"""Fits the weights by which the graph ranks paths for a question that it cannot read.

`python -m benchmarks.graph_paths`. Each field is scored with weights that were fitted on the others.
"""

import asyncio
import json
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from moot_runtime.embeddings import Embedder
from moot_runtime.graph.files import read_facts
from moot_runtime.graph.sqlite import SqliteStore
from moot_services.graph import nearby
from moot_services.graph.likeness import Likeness
from moot_services.graph.resemblance import Signs
from moot_services.graph.walk import Walk

_DATA = Path(__file__).with_name("data")
_SHRINKING, _ROUNDS = 0.05, 15


class Row(NamedTuple):
    field: str
    signs: np.ndarray
    right: np.ndarray
    """For each option. With no right path, it is the option of none."""
    has_a_path: bool


def load(facts: Path) -> tuple[list, list[dict]]:
    questions = facts.with_suffix(".jsonl").read_text("utf-8").splitlines()
    return read_facts(facts.read_bytes(), facts.name), list(map(json.loads, questions))


async def rows_of(store: SqliteStore, facts: Path, likeness: Likeness) -> list[Row]:
    rows, (stated, questions) = [], load(facts)
    await store.replace(facts.stem, facts.name, stated)
    for asked in questions:
        found = await nearby.find(Walk(store, facts.stem), asked["question"], likeness)
        if found and not found.conditional:
            ends = [set(each.place.names if each.place else ()) for each in found.options]
            wanted = set(asked["answers"]) if set(asked["answers"]) in ends else set()
            signs = np.array([each.signs for each in found.options])
            rows.append(Row(facts.stem, signs, np.array([end == wanted for end in ends]), bool(wanted)))
    return rows


def fit(rows: list[Row]) -> np.ndarray:
    """A conditional logit, by Newton's method."""
    weights = np.zeros(len(Signs._fields))
    for _ in range(_ROUNDS):
        slope, curve = -_SHRINKING * weights, _SHRINKING * np.eye(len(weights))
        for row in rows:
            chances = np.array(nearby.chances(row.signs @ weights))
            apart = row.signs - chances @ row.signs
            slope += chances * row.right @ apart / (chances @ row.right)
            curve += apart.T * chances @ apart
        weights += np.linalg.solve(curve, slope) / 2
    return weights


def tried(rows: list[Row], weights: np.ndarray) -> Counter:
    counts = Counter()
    for row in rows:
        paths = [at for at in np.argsort(-row.signs @ weights) if not Signs(*row.signs[at]).pathless]
        right = row.right[paths].tolist()
        counts.update(have=int(row.has_a_path), first=int(right[0]), three=int(any(right[:3])))
    return counts


async def main() -> None:
    likeness, rows = Likeness(Embedder()), []
    with tempfile.TemporaryDirectory() as folder:
        store = SqliteStore(Path(folder, "graph.sqlite"))
        for facts in sorted([*_DATA.glob("graph_*.csv"), *_DATA.glob("fields/*.csv")]):
            rows += await rows_of(store, facts, likeness)
        await store.aclose()
    for field in dict.fromkeys(row.field for row in rows):
        counts = tried([r for r in rows if r.field == field], fit([r for r in rows if r.field != field]))
        print(f"{field}: {counts['first']} first and {counts['three']} in the top three, of {counts['have']}")
    print(Signs(*(round(float(weight), 1) for weight in fit(rows))))


if __name__ == "__main__":
    asyncio.run(main())
