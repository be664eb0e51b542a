"""What kind of answer a row expects."""

import pytest

from moot.evaluation.errors import BadAnswer
from moot.evaluation.scoring.expected import expect


@pytest.mark.parametrize(
    ("answer", "kind"),
    [
        ("12 Angry Men", "text"),
        ("221 Baker Street", "text"),
        ("AC/DC", "text"),
        ("1914-1918", "text"),
        ("March 1990", "text"),
        ("Austin, Texas", "text"),
        ("1,234", "number"),
        ("12 GB", "number"),
        ("2x", "expression"),
        ("y = m*x + 1", "expression"),
        ("sqrt(2)", "expression"),
        ("1,2,3", "set"),
    ],
)
def test_the_kind_is_told_from_the_expected_answer(answer, kind):
    assert expect("What is it?", [answer]).answers[0].kind == kind


@pytest.mark.parametrize(
    ("answer", "kind", "message"),
    [
        ("01/02/2031", None, "--dates"),
        ("3,5", None, "--decimal comma"),
        ("(0.75)", None, "spreadsheet"),
        ("#DIV/0!", None, "spreadsheet"),
        ("many", "number", "cannot be scored as number"),
        ("5", "essay", "the kinds are"),
        ("x" * 10_001, None, "longer than"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_unclear_expected_answer_is_refused(answer, kind, message):
    with pytest.raises(BadAnswer, match=message):
        expect("What is it?", [answer], kind)
