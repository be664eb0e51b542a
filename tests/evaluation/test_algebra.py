"""Formulas are compared by real SymPy workers."""

import pytest
import pytest_asyncio

from moot.evaluation.algebra import open_algebra
from moot.evaluation.scoring.expected import expect
from moot.evaluation.scoring.verdict import score
from moot_runtime.settings.math import MathSettings
from tests.support.patience import unhurried

pytestmark = pytest.mark.asyncio(loop_scope="module")

DERIVE = "Differentiate it."
FACTOR = "Factor 2*x**2 + 6*x + 4."
EXPAND = "Expand (x + 1)**2."


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def judge():
    async with open_algebra(MathSettings(seconds=1)) as equivalent:

        async def judge(answer, reply, question=DERIVE):
            return await score(expect(question, [answer]), reply, equivalent)

        yield judge


@pytest.mark.parametrize(
    "case",
    [
        ("6*m*q**2 - 4", "Answer: -4 + 6mq^2"),
        ("6*m*q**2 - 4", "**Answer:** f''(q) = 6mq² − 4."),
        ("6*m*q**2 - 4", "So the second derivative of m*q**4/2 - 2*q**2 is 6*q**2*m - 4."),
        ("6*m*q**2 - 4", r"We get $\boxed{2\left(3mq^{2} - 2\right)}$"),
        ("3*i**2 + 2*i", "Answer: 2i + 3i^2"),
        ("x**2/2", r"Answer: \frac{1}{2}x^2 + C", "Integrate x."),
        ("exp(x)*cos(x)", r"Answer: \cos(x) e^{x}"),
        ("sin(2*x)", "Answer: 2 sin(x) cos(x)"),
        ("sqrt(8)", "Answer: 2√2"),
        ("2*x*log(x) + x", "Answer: x + 2x ln(x)"),
        ("log(x)", "Answer: ln|x| + C", "Integrate 1/x."),
        ("sqrt(2)", "Answer: √2 ≈ 1.414"),
        ("sqrt(2)", "It is about 1.414."),
        ("2*s*o + x*y*z", "So it is xyz + 2so"),
        ("y = 2*x + 1", "Answer: y = 1 + 2x"),
        ("-sqrt(2), sqrt(2)", "Answer: x = √2 or x = -√2"),
        ("1 - sqrt(2), 1 + sqrt(2)", "Answer: x = 1 ± √2"),
        ("2*(x + 1)*(x + 2)", "Answer: (2x + 4)(x + 1)", FACTOR),
        ("x**2 + 2*x + 1", "(x + 1)^2 = 1 + 2x + x^2", EXPAND),
    ],
    ids=lambda case: case[1],
)
async def test_right(judge, case):
    with unhurried():
        assert (verdict := await judge(*case)).right, verdict


@pytest.mark.parametrize(
    "case",
    [
        ("6*x**2", "Answer: 6x^3"),
        ("6*x**2", "Answer: 6y^2"),
        ("sqrt(2)", "Answer: 1.415"),
        ("6*x**2", "Answer: 6.0001x^2"),
        ("6*x**2", "Answer: 6x or 6x^2"),
        ("6*x**2", "Answer: 6x, 6x^2"),
        ("6*x**2", "Answer: y = 6x or y = 6x^2"),
        ("6*x**2", "Answer: d/dx (2x^3)"),
        ("6*x**2", "Answer: 0)*(1"),
        ("-sqrt(2), sqrt(2)", "Answer: √2"),
        ("2*(x + 1)*(x + 2)", "Answer: 2x^2 + 6x + 4", FACTOR),
        ("2*(x + 1)*(x + 2)", "Answer: 2(x^2 + 3x + 2)", FACTOR),
        ("x**2 + 2*x + 1", "Answer: (x + 1)(x + 1)", EXPAND),
        ("2*x", "Answer: x + x", "Simplify x + x."),
    ],
    ids=lambda case: case[1],
)
async def test_wrong(judge, case):
    with unhurried():
        assert not (verdict := await judge(*case)).right, verdict


async def test_a_hostile_formula_is_only_wrong(judge, tmp_path):
    for formula in ("9**9**9**9", "(x + y + z + 1)**9999", f"open('{tmp_path}/made', 'w')", "(" * 900 + "x"):
        assert not (await judge("6*x**2", f"Answer: {formula}")).right
    assert not list(tmp_path.iterdir())
    with unhurried():
        assert (await judge("6*x**2", "Answer: 2x * 3x")).right
