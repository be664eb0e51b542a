"""Scores the stored answers and sums them up."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from statistics import fmean, median

from moot.evaluation.intervals import Estimate, paired_difference, proportion
from moot.evaluation.questions import Row
from moot.evaluation.results import BARE, Attempt, Conditions, Results, Side
from moot.evaluation.scoring.verdict import Equivalent, Verdict, score
from moot_contracts.values import Usage, Value


class Scored(Value):
    attempt: Attempt
    verdict: Verdict


class ScoredRow(Value):
    id: str
    question: str
    expected: tuple[str, ...]
    kind: str
    answers: dict[str, Scored]


class Difference(Estimate):
    wins: int
    losses: int


class Summary(Value):
    right: int
    accuracy: Estimate
    against_bare: Difference | None
    f1: float | None
    exact: int
    exact_wrong: int
    cut_short: int
    failures: dict[str, int]
    to_retry: int
    usage: Usage
    median_seconds: float | None
    mean_seconds: float | None
    concurrency: int


class Group(Value):
    rows: int
    sides: dict[str, Summary]


class Report(Value):
    version: int = 1
    results: str
    conditions: Conditions | None
    sampled: int
    overall: Group
    by: dict[str, dict[str, Group]]
    rows: tuple[ScoredRow, ...]


def sides_to_show(results: Results, wanted: Sequence[Side], rows: Sequence[Row]) -> list[Side]:
    """The wanted sides that have answers, and any other stored side that has every row that they have."""
    questions = {row.question for row in rows}
    answered: dict[Side, set[str]] = {}
    for side, question in results.attempts:
        if question in questions:
            answered.setdefault(side, set()).add(question)
    chosen = [side for side in wanted if side in answered]
    if not set(chosen) - {BARE} and set(wanted) - {BARE}:
        chosen = list(answered)
    common = questions.intersection(*(answered[side] for side in chosen))
    return sorted((side for side in answered if common <= answered[side]), key=lambda s: (s != BARE, s.name))


async def build_report(
    results: Results, sides: Sequence[Side], rows: Sequence[Row], by: Sequence[str], equivalent: Equivalent
) -> Report:
    """Only rows that every side has answered count, so that the sides are compared on the same ones."""
    complete = [row for row in rows if sides and all((s, row.question) in results.attempts for s in sides)]
    scored = [await _score_row(results, sides, row, equivalent) for row in complete]
    return Report(
        results=str(results.path),
        conditions=results.conditions,
        sampled=len(rows),
        overall=_group(scored),
        by={column: _groups(column, complete, scored) for column in by},
        rows=tuple(scored),
    )


async def score_attempt(row: Row, attempt: Attempt, equivalent: Equivalent) -> Verdict:
    return await score(row.expected, "" if attempt.failure else attempt.text, equivalent)


async def _score_row(results: Results, sides: Sequence[Side], row: Row, equivalent: Equivalent) -> ScoredRow:
    attempts = {side.name: results.attempts[side, row.question] for side in sides}
    return ScoredRow(
        id=row.id,
        question=row.question,
        expected=tuple(answer.text for answer in row.expected.answers),
        kind=row.expected.answers[0].kind,
        answers={
            name: Scored(attempt=attempt, verdict=await score_attempt(row, attempt, equivalent))
            for name, attempt in attempts.items()
        },
    )


def _groups(column: str, rows: Sequence[Row], scored: Sequence[ScoredRow]) -> dict[str, Group]:
    members: dict[str, list[ScoredRow]] = {}
    for row, result in zip(rows, scored, strict=True):
        value = row.fields.get(column, result.kind if column == "score_as" else None)
        members.setdefault(
            unicodedata.normalize("NFKC", "" if value is None else str(value).strip()) or "(none)", []
        ).append(result)
    in_order = sorted(members, key=lambda value: re.sub(r"\d+", lambda digits: digits[0].zfill(20), value))
    return {value: _group(members[value]) for value in in_order}


def _group(rows: Sequence[ScoredRow]) -> Group:
    return Group(
        rows=len(rows), sides={name: _summary(rows, name) for name in (rows[0].answers if rows else ())}
    )


def _summary(rows: Sequence[ScoredRow], side: str) -> Summary:
    scored = [row.answers[side] for row in rows]
    attempts = [one.attempt for one in scored]
    right = sum(one.verdict.right for one in scored)
    f1 = [one.verdict.f1 for one in scored if one.verdict.f1 is not None]
    # A run that timed out was slow, and counts. One that never started, or met an outage, has no latency.
    seconds = [attempt.seconds for attempt in attempts if attempt.run and not attempt.retry]
    return Summary(
        right=right,
        accuracy=proportion(right, len(rows)),
        against_bare=_against_bare(rows, side),
        f1=fmean(f1) if f1 else None,
        exact=sum(attempt.exact for attempt in attempts),
        exact_wrong=sum(one.attempt.exact and not one.verdict.right for one in scored),
        cut_short=sum(attempt.cut_short for attempt in attempts),
        failures=Counter(attempt.failure.code for attempt in attempts if attempt.failure),
        to_retry=sum(attempt.retry for attempt in attempts),
        usage=sum((attempt.usage for attempt in attempts), Usage()),
        median_seconds=median(seconds) if seconds else None,
        mean_seconds=fmean(seconds) if seconds else None,
        concurrency=max(attempt.concurrency for attempt in attempts),
    )


def _against_bare(rows: Sequence[ScoredRow], side: str) -> Difference | None:
    if side == BARE.name or BARE.name not in rows[0].answers:
        return None
    pairs = Counter((row.answers[side].verdict.right, row.answers[BARE.name].verdict.right) for row in rows)
    wins, losses = pairs[True, False], pairs[False, True]
    return Difference(**dict(paired_difference(wins, losses, len(rows))), wins=wins, losses=losses)
