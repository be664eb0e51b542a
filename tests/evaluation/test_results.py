"""The results file, and the report that is made from it."""

import pytest

from moot.evaluation.display import show
from moot.evaluation.errors import BadFile
from moot.evaluation.questions import Row
from moot.evaluation.report import build_report, sides_to_show
from moot.evaluation.results import BARE, Attempt, Conditions, Side, read_results, recording
from moot.evaluation.runner import jobs_left
from moot.evaluation.scoring.expected import expect
from moot_contracts.values import Failure, Usage

AUTO, LAME = Side(mode="auto"), Side(mode="auto", without=("math",))
CONDITIONS = Conditions(model="small", instructions="Be brief.")
ROWS = [Row(f"r{n}", expect(f"Q{n}", [str(n)]), {"topic": "[/odd]" if n % 2 else "even"}) for n in range(4)]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "results.jsonl"


def store(path, *attempts, redo=()):
    with recording(path) as recorder:
        recorder.check(CONDITIONS, redo)
        recorder.begin(CONDITIONS, redo)
        for attempt in attempts:
            recorder.add(attempt)


def said(side, row, text="", **more):
    return Attempt(side=side, question=f"Q{row}", text=text, **{"run": "run", **more})


def test_a_line_cut_by_a_kill_costs_only_that_answer(path):
    store(path, said(BARE, 0, "a\u2028b\nc"), said(BARE, 1))
    path.write_bytes(path.read_bytes()[:-9])
    store(path, said(BARE, 2))
    assert [(one.question, one.text) for one in read_results(path).attempts.values()] == [
        ("Q0", "a\u2028b\nc"),
        ("Q2", ""),
    ]


def test_only_missing_answers_and_passing_failures_are_asked_again(path):
    failure = Failure(code="x", message="x")
    store(path, said(BARE, 0), said(AUTO, 0, failure=failure), said(BARE, 1, failure=failure, retry=True))
    assert jobs_left(read_results(path), [BARE, AUTO], ["Q0", "Q1"], ()) == [(AUTO, "Q1"), (BARE, "Q1")]


def test_redo_discards_one_side(path):
    store(path, said(BARE, 0), said(AUTO, 0), said(AUTO, 1))
    store(path, said(AUTO, 1, "new"), redo={AUTO})
    assert list(read_results(path).attempts) == [(BARE, "Q0"), (AUTO, "Q1")]


def test_models_are_never_mixed(path):
    store(path, said(BARE, 0))
    with recording(path) as recorder, pytest.raises(BadFile, match="model 'small', and now it is 'large'"):
        recorder.check(CONDITIONS.model_copy(update={"model": "large"}), ())


@pytest.mark.parametrize(
    ("content", "message"),
    [('{"question": "Q"}', "not a results file"), ('{"format": "moot-eval", "version": 2}\n', "format 2")],
)
def test_a_file_that_is_not_ours_is_left_alone(path, content, message):
    path.write_text(content)
    with pytest.raises(BadFile, match=message):
        store(path)
    assert path.read_text() == content


def test_one_writer_at_a_time(path):
    with recording(path), pytest.raises(BadFile, match="Another moot eval"):
        store(path)


def test_a_stored_side_is_shown_only_if_it_costs_no_rows(path):
    store(path, *(said(side, row) for side in (BARE, AUTO) for row in range(2)), said(LAME, 0))
    assert sides_to_show(read_results(path), [BARE, AUTO], ROWS) == [BARE, AUTO]
    assert sides_to_show(read_results(path), [BARE, LAME], ROWS) == [BARE, AUTO, LAME]


async def test_the_report_compares_the_sides_on_the_rows_that_both_have(path, capsys):
    call = Usage(model_calls=1, prompt_tokens=30, completion_tokens=60)
    store(
        path,
        said(BARE, 0, "0", seconds=1, usage=call),
        said(BARE, 1, "1", seconds=8, failure=Failure(code="model_error", message="\x1b[2Jno")),
        said(BARE, 2, "7", seconds=3, usage=call, cut_short=True),
        said(BARE, 3, "3", seconds=99),
        said(AUTO, 0, "9", exact=True),
        said(AUTO, 1, "1", exact=True, concurrency=4),
        said(AUTO, 2, "2"),
    )
    report = await build_report(read_results(path), [BARE, AUTO], ROWS, ["topic"], equivalent=None)
    bare, auto = report.overall.sides.values()
    assert (bare.right, bare.failures, bare.cut_short, bare.usage) == (1, {"model_error": 1}, 1, call + call)
    assert (bare.median_seconds, bare.mean_seconds) == (3, 4)
    assert (auto.right, auto.exact, auto.exact_wrong) == (2, 2, 1)
    assert (auto.against_bare.wins, auto.against_bare.losses) == (2, 1)
    assert {value: group.sides["auto"].right for value, group in report.by["topic"].items()} == {
        "[/odd]": 1,
        "even": 1,
    }

    show(report, wrong=True)
    printed = capsys.readouterr().out
    for words in ("3 of 4 rows so far", "+33.3 [", "[/odd]", "auto (labelled exact): 9", "4 runs at once"):
        assert words in printed
    assert "\x1b" not in printed
