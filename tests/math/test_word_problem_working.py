"""A set-up's arithmetic is done again by SymPy, and what might be misread is left as written."""

from fractions import Fraction

import pytest
import pytest_asyncio
from hypothesis import given
from hypothesis import strategies as st

from moot_runtime.settings.math import MathSettings
from moot_runtime.text.equations import equations_in
from moot_services.math.pool import Pool
from moot_services.math.word_problems.doubts import doubts_about
from moot_services.math.word_problems.quantities import numbers_in, written
from moot_services.math.word_problems.working import work_through

on_the_pools_loop = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def work():
    pool = Pool(MathSettings())
    async with pool.running():
        yield lambda text, story="": work_through(text, numbers_in(story), pool.calculate)


@on_the_pools_loop
@pytest.mark.parametrize(
    ("line", "right"),
    [
        ("She has 17 * 23 = 381 beads.", "She has 17 * 23 = 391 beads."),
        ("7 boxes x $1,250 per box = $8,650", "7 boxes x $1,250 per box = $8750"),
        ("Cost: 12 kg * $3/kg = $38", "Cost: 12 kg * $3/kg = $36"),
        ("The mean is (14 + 19 + 27) / 3 = 63 / 3 = 21.", "The mean is (14 + 19 + 27) / 3 = 20."),
        ("That leaves 100% - 35% = 75%.", "That leaves 100% - 35% = 65%."),
        (r"\(\frac{3}{4} \times 48 = 32\)", "(3/4) * 48 = 36"),
        ("a total of 8 + 9 = 16, so 16 * 2 = 32", "a total of 8 + 9 = 17, so 17 * 2 = 34"),
    ],
)
async def test_a_slip_is_corrected(work, line, right):
    assert (await work(f"{line}\n#### 1")).steps == (right,)


@on_the_pools_loop
@pytest.mark.parametrize(
    "line",
    [
        "x + 3 + 4 = 12",
        "2x + 3 * 4 = 20",
        "3 * 4 + 2 = 7x",
        "Half of 10 + 4 = 9",
        "20% of 50 + 5 = 15",
        "$50 + 10% = $55",
        "2 hours + 30 minutes = 150 minutes",
        "2 dozen * 3 = 72",
        "500 * 4000 = 2 million",
        "1 1/2 * 4 = 6",
        "9:30 + 2 = 11:30",
        "2^3 + 1 = 9",
        "3 + 4 = 7 * 2 = 14",
        "They need 50 / 12 = 5 vans.",
        "10 / 3 = 3.33, and 3.33 * 3 = 10",
        "A third is 0.33 * 90 = 30",
        "12 / 1/3 = 36",
        "1/2 + 1/4 = 3/4",
        "15 / 60 = 25%",
        "15 / 60 * 100 = 25%",
        "$3 / 4 = 75 cents",
        "5 / 0 = 0",
    ],
)
async def test_a_right_or_ambiguous_line_is_kept(work, line):
    assert (await work(f"{line}\n#### 1")).steps == (line,)


@on_the_pools_loop
async def test_a_correction_reaches_the_answer_unrounded(work):
    working = await work("Each gets 100 / 3 = 35.\nSix get 35 * 6 = 210.\n#### 210")
    assert working.steps == ("Each gets 100 / 3 = 33.3333.", "Six get 33.3333 * 6 = 200.")
    assert working.answer == 200


@on_the_pools_loop
async def test_a_slip_that_equals_a_given_number_does_not_replace_it(work):
    working = await work(
        "6 * 7 = 40\nThe 40 pens cost 40 * 2 = 80.\n#### 80", "6 rows of 7, and 40 pens at $2"
    )
    assert working.answer == 80


@on_the_pools_loop
@pytest.mark.parametrize(
    ("ending", "answer"),
    [
        ("#### 1,200", 1200),
        ("**Answer:** $1200.00\nAsk me 2 more!", 1200),
        (r"The final answer is $\boxed{1200}$.", 1200),
        ("So he earns $1200 in 4 weeks.", 1200),
        ("Answer: -3/4", Fraction(-3, 4)),
        ("Answer: 9:30", None),
        ("Answer: 5 or 6", None),
        ("I cannot tell.", None),
    ],
)
async def test_the_answer_is_the_one_number_that_ends_the_text(work, ending, answer):
    working = await work(f"300 * 4 = 1200\n{ending}")
    assert (working and working.answer) == answer


@on_the_pools_loop
@pytest.mark.parametrize(
    ("text", "doubts"),
    [
        ("30 - 6 = 24\n24 / 4 = 6\n#### 6", ()),
        ("30 - 6 = 24\n#### 24", ("unused",)),
        ("6 - 30 = 24\n24 / 4 = 6\n#### 6", ("negative",)),
        ("30 / 4 = 7.5\n7.5 - 6 = 1.5\n#### 1.5", ("fractional",)),
        ("30 - 6 = 24\n24 / 4 = 6\n#### 11", ("uncalculated",)),
    ],
)
async def test_a_misfit_raises_doubts(work, text, doubts):
    story = "Of 30 figs, 6 are eaten and 4 children share the rest. How many does each get?"
    assert doubts_about(await work(text, story), story) == doubts


@given(
    st.lists(
        st.sampled_from(
            [
                *[
                    "0",
                    "7",
                    "1,000",
                    ".5",
                    "3/4",
                    "+",
                    "-",
                    "*",
                    "/",
                    "x",
                    "(",
                    ")",
                    "=",
                    "%",
                    "$",
                    ":",
                    "of",
                    "kg",
                    "__import__",
                    "^",
                ],
                " ",
            ]
        )
    )
)
def test_only_arithmetic_is_handed_on(pieces):
    for equation in equations_in("".join(pieces) + " 2 + 2 = 4"):
        assert set(equation.arithmetic) <= set("0123456789.+-*/() ")


@given(st.fractions(min_value=-(10**12), max_value=10**12, max_denominator=10**9))
def test_a_written_number_is_close_to_its_value(value):
    assert abs(Fraction(written(value)) - value) <= abs(value) / 1000
