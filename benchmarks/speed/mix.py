"""The real model on the mix. The sides take turns, and one question is asked at a time."""

import argparse
import json
import random
import re
import statistics
import sys
import time
from collections.abc import Callable, Sequence

import httpx

from benchmarks.research import body, holds
from benchmarks.speed import questions, ratios, real
from benchmarks.speed.questions import Question
from benchmarks.speed.sides import APART, BARE, SERVE, Sides
from moot.evaluation import intervals
from moot.evaluation.algebra import open_algebra
from moot.evaluation.scoring.expected import expect
from moot.evaluation.scoring.verdict import score
from moot_runtime.settings.math import MathSettings

USUAL, ROUTED, DEEP = "LangGraph", "LangGraph, Moot's routing", "moot serve, deep"
SIDES = {"serve": SERVE, "apart": APART, "deep": DEEP, "usual": USUAL, "routed": ROUTED, "bare": BARE}

_PAIRS = ((SERVE, USUAL), (APART, USUAL), (ROUTED, USUAL), (SERVE, ROUTED), (SERVE, BARE), (DEEP, SERVE))
_WARM_UPS = ("What is 3 * 4?", "Convert 2 km to miles", "Who is in charge here?")
_RESAMPLES = 2000
_ASIDE = re.compile(r"^This is about “.*", re.MULTILINE)
"""The graph's other facts about an entity, which might name the answer by chance."""


async def mix(options: argparse.Namespace) -> None:
    """The real model on a mix of five kinds of question"""
    rows = [
        row for row in questions.sample(options.mix, options.n, options.seed) if row.kind in options.kinds
    ]
    names = [SIDES[side] for side in options.sides]
    saved = options.save.read_text().splitlines() if options.save and options.save.exists() else []
    done = {(reply["side"], reply["question"]): reply for reply in map(json.loads, saved)}
    # Each side begins elsewhere in the list, or it would find its prompts in the model server's cache.
    starts = {name: place * len(rows) // len(names) for place, name in enumerate(names)}
    turns = [(name, rows[(starts[name] + turn) % len(rows)]) for turn in range(len(rows)) for name in names]
    if left := [(name, row) for name, row in turns if (name, row.question) not in done]:
        async with real.model() as model, Sides(model) as sides:
            await questions.ingest(sides, options.mix)
            started = await _start(sides, model, {name for name, _ in left})
            for count, (name, row) in enumerate(left, 1):
                done[name, row.question] = reply = {"side": name, **await _ask(*started[name], row)}
                if sys.stderr.isatty():
                    print(f"{count} of {len(left)}", end="\r", file=sys.stderr)
                if options.save:
                    with options.save.open("a") as file:
                        print(json.dumps(reply), file=file)
    _report(
        await _scored({name: [done[name, row.question] for row in rows] for name in names}, rows),
        options.kinds,
    )


async def _start(sides: Sides, model: dict, names: set[str]) -> dict[str, tuple[httpx.AsyncClient, str]]:
    """LangGraph runs with no checkpointer, its quickest."""
    bare = await sides.enter_async_context(httpx.AsyncClient(**real.client_options(model)))
    started = {BARE: (bare, model["name"].removeprefix("openai/"))}
    if names & {SERVE, DEEP}:
        http = (await sides.serve()).http
        started |= {SERVE: (http, "moot"), DEEP: (http, "moot-deep")}
    if APART in names:
        started[APART] = (await sides.apart()).http, "moot"
    for name, nodes in ((USUAL, "usual"), (ROUTED, "routed")):
        if name in names:
            started[name] = (await sides.langgraph(nodes, "none")).http, "moot"
    for name in started.keys() - {DEEP, BARE}:
        for text in _WARM_UPS:
            await _ask(*started[name], Question("document", text, None))
    return started


async def _ask(http: httpx.AsyncClient, model: str, row: Question) -> dict:
    start = time.perf_counter()
    reply = (await http.post("/v1/chat/completions", json=row.request(model))).raise_for_status().json()
    return {
        "kind": row.kind,
        "question": row.question,
        "text": reply["choices"][0]["message"]["content"],
        "seconds": time.perf_counter() - start,
        "tokens": reply["usage"]["prompt_tokens"] + reply["usage"]["completion_tokens"],
    }


async def _scored(replies: dict[str, list[dict]], rows: Sequence[Question]) -> dict[str, list[dict]]:
    """Calculations as `moot eval` scores them. From sources, a reply must name all that is expected."""
    async with open_algebra(MathSettings()) as equivalent:
        for side in replies.values():
            for reply, row in zip(side, rows, strict=True):
                answers = [row.answer] if isinstance(row.answer, str) else row.answer
                text = _ASIDE.sub("", body(reply["text"]))
                if row.kind in ("exact", "word"):
                    reply["right"] = (await score(expect(row.question, answers), text, equivalent)).right
                elif answers:
                    reply["right"] = all(holds(text, answer) for answer in answers)
    return replies


def _report(replies: dict[str, list[dict]], kinds: Sequence[str]) -> None:
    for kind in (None, *kinds):
        sides = {name: [r for r in side if kind in (None, r["kind"])] for name, side in replies.items()}
        ratios.heading(f"The real model, {kind or 'all kinds'}: {len(next(iter(sides.values())))} questions")
        for name, side in sides.items():
            seconds, marks = [r["seconds"] for r in side], [r["right"] for r in side if "right" in r]
            times = f"median {statistics.median(seconds):6.2f} s, mean {statistics.fmean(seconds):6.2f} s"
            right = f", {sum(marks)} of {len(marks)} right" if marks else ""
            ratios.line(name, f"{times}, {statistics.fmean(r['tokens'] for r in side):5.0f} tokens{right}")
        for ours, theirs in _PAIRS:
            if ours in sides and theirs in sides:
                ratios.line(
                    f"{ours} / {theirs}", _compared(list(zip(sides[ours], sides[theirs], strict=True)))
                )


def _compared(pairs: list[tuple[dict, dict]]) -> str:
    said = [
        f"median {_ratio(pairs, 'seconds', statistics.median)}",
        f"mean {_ratio(pairs, 'seconds', statistics.fmean)}",
        f"tokens {_ratio(pairs, 'tokens', statistics.fmean)}",
    ]
    if gains := [ours["right"] - theirs["right"] for ours, theirs in pairs if "right" in ours]:
        gain = intervals.paired_difference(gains.count(1), gains.count(-1), len(gains))
        said.append(f"right {gain.value:+.0%} [{gain.low:+.0%}, {gain.high:+.0%}]")
    return ", ".join(said)


def _ratio(pairs: list[tuple[dict, dict]], field: str, average: Callable) -> str:
    """With a 95% interval, from resampling the questions."""

    def of(chosen: list[tuple[dict, dict]]) -> float:
        return average([a[field] for a, _ in chosen]) / (average([b[field] for _, b in chosen]) or 1)

    chance = random.Random(0)
    low, *_, high = statistics.quantiles(
        (of(chance.choices(pairs, k=len(pairs))) for _ in range(_RESAMPLES)), n=40
    )
    return f"{of(pairs):.2f}x [{low:.2f}, {high:.2f}]"
