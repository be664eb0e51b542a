"""One `moot eval`, from the file to the report."""

import argparse
import asyncio
from collections.abc import Sequence
from pathlib import Path

from moot.client import connect
from moot.evaluation.algebra import open_algebra
from moot.evaluation.display import show
from moot.evaluation.errors import BadFile, Stopped
from moot.evaluation.gateway import default_model
from moot.evaluation.progress import Progress, say
from moot.evaluation.questions import Layout, Row, read_rows, sample
from moot.evaluation.report import build_report, score_attempt, sides_to_show
from moot.evaluation.results import BARE, Attempt, Conditions, Recorder, Side, read_results, recording
from moot.evaluation.runner import Runner, jobs_left
from moot.evaluation.scoring.verdict import Equivalent
from moot.evaluation.tables import column_name
from moot_runtime.settings import Settings, load


async def evaluate(args: argparse.Namespace) -> None:
    layout = Layout(args.question_column, args.answer_column, args.score_as, args.decimal, args.dates)
    everything = read_rows(args.file, layout)
    by = [_known_column(args.file, everything, column) for column in args.by]
    rows = sample(everything, args.sample, args.seed)
    sides = _sides(args)
    path = args.results or Path(f"{args.file.stem}.results.jsonl")
    settings = load()
    for branch in args.without:
        _check_branch(settings, branch)
    async with open_algebra(settings.math) as equivalent:
        if args.report:
            results = read_results(path)
        else:
            with recording(path) as recorder:
                await _fill(settings, recorder, sides, rows, args, equivalent)
            results = recorder.results
        report = await build_report(results, sides_to_show(results, sides, rows), rows, by, equivalent)
    if args.json:
        print(report.model_dump_json(indent=2, ensure_ascii=True))
    else:
        show(report, args.wrong)


def _sides(args: argparse.Namespace) -> list[Side]:
    without = tuple(sorted(set(args.without)))
    moot = [Side(mode=mode, without=without) for mode in dict.fromkeys(args.mode or ["auto"])]
    return {"bare": [BARE], "moot": moot}.get(args.only, [BARE, *moot])


def _check_branch(settings: Settings, branch: str) -> None:
    """The gateway ignores a name that it does not know, so a typo would compare Moot with itself."""
    from moot import catalogue  # It imports the whole runtime.

    # A remote gateway has experts of its own.
    if not (settings.url and branch.startswith("expert.")):
        catalogue.check(settings, branch)


def _known_column(path: Path, rows: Sequence[Row], written: str) -> str:
    columns = dict.fromkeys(name for row in rows for name in row.fields if name)
    if (column := column_name(written)) not in (*columns, "score_as"):
        raise BadFile(f"{path} has no column {written!r}. It has {', '.join(columns)}.")
    return column


async def _fill(
    settings: Settings,
    recorder: Recorder,
    sides: Sequence[Side],
    rows: Sequence[Row],
    args: argparse.Namespace,
    equivalent: Equivalent,
) -> None:
    stored = {side for side, _ in recorder.results.attempts}
    redo = {"all": stored, "bare": {BARE}, "moot": set(sides) - {BARE}}.get(args.redo, set())
    by_question = {row.question: row for row in rows}
    jobs = jobs_left(recorder.results, sides, list(by_question), redo)
    wishes = {name: getattr(args, name) for name in ("instructions", "max_tokens", "deadline_seconds")}
    if kept := len(by_question) * len(sides) - len(jobs):
        say(f"{kept} answers are already in {recorder.results.path}; {len(jobs)} to go.")
    if not jobs and (held := recorder.results.conditions):
        recorder.check(held.model_copy(update=wishes), redo)
        return
    async with connect(settings) as http:
        conditions = Conditions(model=await default_model(http), **wishes)
        recorder.check(conditions, redo)
        runner = Runner(http, conditions)
        say("Warming up.")
        await runner.warm_up(side for side, _ in jobs)
        # Only now, so that a mistyped option or a model that is down costs no stored answer.
        recorder.begin(conditions, redo)
        with Progress(len(jobs)) as progress:

            async def record(attempt: Attempt) -> None:
                recorder.add(attempt)
                row = by_question[attempt.question]
                progress.advance(row.id, attempt, (await score_attempt(row, attempt, equivalent)).right)

            try:
                await runner.run(jobs, args.concurrency, record)
            except asyncio.CancelledError, Stopped:
                say("\nRepeat the command to resume, or add --report to see the figures so far.")
                raise
