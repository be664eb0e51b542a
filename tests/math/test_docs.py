"""The examples in the manual work."""

import re
from pathlib import Path

import pytest

from tests.math.asking import ask, result

PAGE = (Path(__file__).parents[2] / "docs" / "math.md").read_text("utf-8")


@pytest.mark.parametrize("example", re.findall(r"`(.+?)`", PAGE.split("\n## ")[1]))
def test_each_example_is_answered(example):
    assert result(example)


def test_the_replies_are_as_shown():
    shown = re.findall(r'\$ moot ask "(.+?)"\n(.+?)\n(?=\n\$|```)', PAGE, re.S)
    assert shown
    assert [(question, ask(question)["text"]) for question, _ in shown] == shown
