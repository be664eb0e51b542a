"""The report as a person reads it."""

import io
import sys
from collections.abc import Callable, Iterator

from rich import box
from rich.console import Console
from rich.table import Table

from moot.evaluation.intervals import Estimate
from moot.evaluation.report import Group, Report, Summary

NOTHING = "-"


def show(report: Report, wrong: bool) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    # Questions, answers and column values are text, never markup.
    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = 200
    if wrong:
        for line in _wrong_answers(report):
            console.print(line, soft_wrap=True)
    rows = report.overall.rows
    count = f"{rows} rows" if rows == report.sampled else f"{rows} of {report.sampled} rows so far"
    model = report.conditions.model if report.conditions else "no model"
    console.print(f"{count}, {model}, cache off. Brackets hold 95% intervals.", soft_wrap=True)
    if rows:
        console.print(_overall(report.overall))
        for column, groups in report.by.items():
            console.print(_breakdown(column, groups, list(report.overall.sides)))
    for note in _notes(report):
        console.print(note, soft_wrap=True)


def one_line(text: str, limit: int = 160) -> str:
    """Safe for a terminal: a reply may hold escape sequences."""
    line = "".join(c if c.isprintable() else " " for c in " ".join(text.split()))
    return line if len(line) <= limit else line[: limit - 1] + "…"


def _overall(group: Group) -> Table:
    rows = group.rows
    measures: dict[str, Callable[[Summary], str | None]] = {
        "Right": lambda side: f"{side.right} of {rows}",
        "Accuracy": lambda side: _percent(side.accuracy),
        "Points over bare": lambda side: _points(side.against_bare) if side.against_bare else None,
        "Rows won, lost": lambda side: f"{p.wins}, {p.losses}" if (p := side.against_bare) else None,
        "Token F1, text rows": lambda side: None if side.f1 is None else f"{side.f1:.2f}",
        "Labelled exact": lambda side: str(side.exact),
        "Exact but wrong": lambda side: str(side.exact_wrong),
        "Cut short": lambda side: str(side.cut_short),
        "Failed": lambda side: str(sum(side.failures.values())),
        "Model calls a row": lambda side: f"{side.usage.model_calls / rows:.2f}",
        "Prompt tokens a row": lambda side: f"{side.usage.prompt_tokens / rows:,.0f}",
        "Completion tokens a row": lambda side: f"{side.usage.completion_tokens / rows:,.0f}",
        "Median latency": lambda side: _seconds(side.median_seconds),
        "Mean latency": lambda side: _seconds(side.mean_seconds),
    }
    table = _table("", list(group.sides))
    for label, measure in measures.items():
        cells = [measure(side) for side in group.sides.values()]
        if any(cells):
            table.add_row(label, *(cell or NOTHING for cell in cells))
    return table


def _breakdown(column: str, groups: dict[str, Group], sides: list[str]) -> Table:
    table = _table(column, ["rows", *sides])
    for value, group in groups.items():
        cells = [
            f"{side.accuracy.value:.0%}"
            + (f" ({side.exact_wrong} exact but wrong)" if side.exact_wrong else "")
            for side in group.sides.values()
        ]
        table.add_row(one_line(value, 60), str(group.rows), *cells)
    return table


def _table(corner: str, headings: list[str]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    table.add_column(corner, overflow="fold")
    for heading in headings:
        table.add_column(heading, justify="right", overflow="fold")
    return table


def _notes(report: Report) -> Iterator[str]:
    for name, side in report.overall.sides.items():
        if side.concurrency > 1:
            yield f"{name}: latency was taken with up to {side.concurrency} runs at once."
        if side.failures:
            causes = ", ".join(f"{count} {code}" for code, count in side.failures.items())
            yield f"{name}: failures count as wrong ({one_line(causes)})."
        if side.to_retry:
            yield f"{name}: {side.to_retry} to be asked again when the command is repeated."
    yield f"The answers are in {report.results}."


def _wrong_answers(report: Report) -> Iterator[str]:
    for row in report.rows:
        wrong = {name: one for name, one in row.answers.items() if not one.verdict.right}
        if not wrong:
            continue
        yield one_line(f"{row.id}: {row.question}", 300)
        yield f"  expected ({row.kind}): {one_line(' | '.join(row.expected))}"
        for name, one in wrong.items():
            failure, label = one.attempt.failure, " (labelled exact)" if one.attempt.exact else ""
            said = f"failed: {failure.message}" if failure else one.verdict.read or "(no answer found)"
            yield f"  {name}{label}: {one_line(said)}"
        yield ""


def _percent(estimate: Estimate) -> str:
    return f"{estimate.value:.1%} [{100 * estimate.low:.1f}, {100 * estimate.high:.1f}]"


def _points(estimate: Estimate) -> str:
    return f"{100 * estimate.value:+.1f} [{100 * estimate.low:+.1f}, {100 * estimate.high:+.1f}]"


def _seconds(seconds: float | None) -> str | None:
    return None if seconds is None else f"{seconds:.{3 if seconds < 1 else 2}f} s"
