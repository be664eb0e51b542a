"""What must hold for every reply and every count."""

import asyncio
from datetime import date
from decimal import Decimal
from itertools import product
from math import comb

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from moot.evaluation.errors import BadAnswer
from moot.evaluation.intervals import paired_difference, proportion
from moot.evaluation.scoring.expected import expect
from moot.evaluation.scoring.verdict import score

seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)

FRAMES = st.sampled_from(
    [
        "Answer: {}",
        "**Answer:** {}.",
        "Some 17 steps later, it is {}.",
        r"So \boxed{{{}}}",
        "`f(3)` = {}",
        "{}",
    ]
)
PIECES = [
    *"0123456789-+*/^=.,:;%()[]{}$\\ \n²½≈±ſİ٣",
    *("Answer:", r"\boxed{", r"\frac{", " or ", " is ", "one ", "hundred ", "e999", "x", "May ", " pm", "no"),
]
NOISE = st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=30).map("".join)
ONE_OF_EACH_KIND = [
    "1/3",
    "5 km",
    "x**2",
    "1, 2",
    "x, 2*x",
    "(1, 2)",
    "yes",
    "2030-01-31 10:00",
    "Oslo",
    "1a",
]


async def never(given, expected):
    return False


def right(answer, reply, question="What is it?"):
    return asyncio.run(score(expect(question, [answer]), reply, never)).right


@seeded
@given(
    st.integers(-(10**15), 10**15),
    st.sampled_from(["{}", "{:,}", "{}.00", "{} apples"]),
    FRAMES,
    st.integers(),
)
def test_an_integer_matches_itself_and_no_other(number, spelling, frame, other):
    reply = frame.format(spelling.format(number))
    assert right(str(number), reply)
    assert right(str(other), reply) == (other == number)
    assert not right(str(number + 1), reply)


@seeded
@given(st.integers(-(10**9), 10**9), st.integers(1, 8), FRAMES)
def test_a_decimal_matches_its_fraction(digits, places, frame):
    decimal = Decimal(digits).scaleb(-places)
    assert right("{}/{}".format(*decimal.as_integer_ratio()), frame.format(f"{decimal:f}"))


@seeded
@given(
    st.lists(st.integers(-9999, 9999), min_size=2, max_size=6, unique=True),
    st.sampled_from([", ", " or "]),
    FRAMES,
)
def test_a_list_matches_its_set_and_none_of_its_members(numbers, joint, frame):
    reply = frame.format(joint.join(map(str, numbers)))
    assert right(", ".join(map(str, sorted(numbers))), reply)
    assert not any(right(str(number), reply) for number in numbers)


@seeded
@given(
    st.dates(date(1000, 1, 1)),
    st.sampled_from(["%Y-%m-%d", "%A, %B %d, %Y", "%d %b %Y", "%d/%m/%Y", "%m/%d/%Y"]),
    FRAMES,
)
def test_a_date_matches_in_any_spelling(day, spelling, frame):
    assert right(day.isoformat(), frame.format(day.strftime(spelling)))


@seeded
@given(NOISE, NOISE)
def test_working_never_outweighs_the_last_line(working, question):
    reply = f"{working}\nAnswer: 77"
    assert right("77", reply, question)
    assert not right("7", reply, question)


@seeded
@given(NOISE, NOISE)
def test_any_text_gets_a_verdict(reply, answer):
    for expected in ONE_OF_EACH_KIND:
        assert right(expected, reply, "In base 12?" if expected == "1a" else reply) in (True, False)
    try:
        assert right(answer, reply) in (True, False)
    except BadAnswer as error:
        assert "answer" in str(error) or "date" in str(error)


@pytest.mark.parametrize(
    "piece", ["9", "1,", "(", "{", r"\boxed{", "*a ", "one ", "Answer: ", " ", "\n", "1 or ", "a"]
)
def test_a_reply_stuck_in_a_loop_is_scored(piece):
    assert not any(right(expected, "Answer: " + piece * 5000) for expected in ONE_OF_EACH_KIND)


def test_wilson_interval_matches_the_published_example():
    estimate = proportion(81, 263)
    assert (round(estimate.low, 4), round(estimate.high, 4)) == (0.2553, 0.3662)
    assert (proportion(0, 10).low, proportion(10, 10).high) == (0, 1)


@pytest.mark.parametrize(("win", "loss"), [(0.05, 0.05), (0.25, 0.1), (0.8, 0.02)])
def test_the_paired_interval_covers_the_true_difference(win, loss):
    rows, covered = 40, 0
    for wins, losses in product(range(rows + 1), repeat=2):
        if (ties := rows - wins - losses) >= 0:
            estimate = paired_difference(wins, losses, rows)
            ways = comb(rows, wins) * comb(rows - wins, losses)
            chance = ways * win**wins * loss**losses * (1 - win - loss) ** ties
            covered += chance * (estimate.low <= win - loss <= estimate.high)
    assert 0.94 < covered < 0.995
