"""Seeded fuzzing: no crash, no hang, no code run, and the right value where an oracle knows it."""

import ast
import operator
import random
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import moot_services.math
from moot_runtime.settings.math import MathSettings
from moot_services.math.computing.build import build
from moot_services.math.computing.written import term_of
from moot_services.math.notation import write
from moot_services.math.pool import OverLimit, Pool
from moot_services.math.reading import lexicon
from moot_services.math.reading.problem import read
from moot_services.math.reading.rules import Slot, grammar
from tests.math.asking import ask, turns

PIECES = sorted(grammar().words | lexicon.WORDS) + [*"0123456789xyef()[]{}|^*/+-=!%$.,'\\\n"] * 12
FILLERS = {
    "formula": [
        "12",
        "0",
        "-3",
        "2.5",
        "3/4",
        "x",
        "x^2 - 1",
        "sin x",
        "20%",
        "$8",
        "[[1,2],[3,4]]",
        "pi",
        "it",
    ],
    "continued": ["times 3", "squared"],
    "term": ["2", "x"],
    "number": ["0", "1", "2", "7", "16", "1.5"],
    "ordinal": ["first", "third"],
    "letter": ["x", "x", "y"],
}


def sentence(rng, kind="sentence", depth=0):
    """Text that the phrase grammar generates, sense or not."""
    if kind in FILLERS or (kind == "value" and (depth > 4 or rng.random() < 0.5)):
        return rng.choice(FILLERS.get(kind, FILLERS["formula"]))
    rules = grammar().rules[kind]
    return words(rng, rng.choice(rules).wording, depth) if depth < 9 else "2"


def words(rng, wording, depth):
    def one(item):
        if isinstance(item, Slot):
            return sentence(rng, item.kind, depth + 1)
        return (
            rng.choice(sorted(item))
            if isinstance(item, frozenset)
            else words(rng, rng.choice(item.options), depth)
        )

    return " ".join(filter(None, map(one, wording)))


def test_no_run_of_known_words_crashes_the_reader():
    rng = random.Random(1)
    texts = [rng.choice((" ", "")).join(rng.choices(PIECES, k=rng.randint(1, 9))) for _ in range(2000)]
    problems = [read(text, turns("2 + 2")) for text in texts]
    assert any(problems) and not all(problems)


@given(st.text(max_size=60))
def test_no_text_crashes_the_reader(text):
    assert read(f"{text} with gusto") is None


async def test_whatever_is_read_gets_a_reply_from_the_worker():
    rng = random.Random(2)
    kinds = ["sentence", "question", "command", "phrase", "verdict", "wondering"] * 50
    problems = list(filter(None, (read(sentence(rng, kind), turns("2 + 2")) for kind in kinds)))
    replies = []
    async with Pool(MathSettings(seconds=2)).running() as pool:
        for problem in problems:
            try:
                replies.append(await pool.answer(problem))
            except OverLimit:
                continue
    assert sum("text" in reply for reply in replies) > 25
    assert all(reply.keys() in ({"declined"}, {"text", "detail"}) for reply in replies)


@pytest.mark.parametrize(
    "payload",
    [
        "__import__('pathlib').Path({path!r}).touch()",
        "open({path!r}, 'w')",
        "Symbol('x').__class__.__init__.__globals__",
        "(lambda: open({path!r}, 'w'))()",
        "x + exec(\"open({path!r}, 'w')\")",
    ],
)
@pytest.mark.parametrize(
    "frame", ["{}", "evaluate {}", "solve {} = 0", "Let f(x) = {}. What is f(1)?", "${}$"]
)
def test_code_is_not_read(tmp_path, frame, payload):
    assert ask(frame.format(payload.format(path=str(tmp_path / "ran")))) is None
    assert not (tmp_path / "ran").exists()


def test_the_source_calls_nothing_that_evaluates_text():
    forbidden = {
        "eval",
        "exec",
        "sympify",
        "parse_expr",
        "parse_latex",
        "lambdify",
        "symbols",
        "S",
        "nsimplify",
    }
    for path in Path(moot_services.math.__file__).parent.rglob("*.py"):
        calls = [node.func for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, ast.Call)]
        assert not forbidden & {getattr(call, "attr", getattr(call, "id", "")) for call in calls}, path


def test_no_text_reaches_sympys_parser(monkeypatch):
    from sympy.parsing import sympy_parser

    parsed = []
    monkeypatch.setattr(sympy_parser, "parse_expr", lambda text, *_, **__: parsed.append(text))
    for question in (
        "0.25 * 1e3",
        "solve 2x_1 = 4",
        "Let f(t) = t^2. What is f'(3)?",
        "ff (base 16) in binary",
    ):
        assert "text" in ask(question)
    assert not parsed


SIGNS = {
    operator.add: ["+", "plus"],
    operator.sub: ["-", "minus", "−"],
    operator.mul: ["*", "×", "times"],
    operator.truediv: ["/", "÷", "divided by"],
}
NUMBERS = st.decimals(-9999, 9999, places=2).map(lambda number: (f"{number:,}", Fraction(number)))


@st.composite
def combined(draw, parts):
    (left, first), (right, second) = draw(parts), draw(parts)
    operation = draw(st.sampled_from(list(SIGNS)[: 4 if second else 3]))
    return f"({left} {draw(st.sampled_from(SIGNS[operation]))} {right})", operation(first, second)


@given(combined(st.recursive(NUMBERS, combined, max_leaves=6)))
def test_arithmetic_agrees_with_fractions(case):
    text, value = case
    assert Fraction(ask(f"calculate {text}")["detail"]["result"]) == value


@given(st.lists(st.tuples(st.sampled_from("+-*/"), st.integers(1, 99)), min_size=1, max_size=8))
def test_precedence_agrees_with_a_plain_evaluator(steps):
    terms = [Fraction(7)]
    for sign, number in steps:
        if sign in "+-":
            terms.append(Fraction(f"{sign}{number}"))
        else:
            terms[-1] *= Fraction(number) ** (1 if sign == "*" else -1)
    text = "7" + "".join(f" {sign} {number}" for sign, number in steps)
    assert Fraction(ask(text)["detail"]["result"]) == sum(terms)


FORMULAS = st.recursive(
    st.sampled_from(["x", "y", "2", "3", "5", "pi"]),
    lambda inner: st.tuples(
        st.sampled_from(
            ["({} + {})", "({} - {})", "({} * {})", "({} / (7 + {}^2))", "(sin({}) * {})", "(-({})^2 + {})"]
        ),
        inner,
        inner,
    ).map(lambda parts: parts[0].format(*parts[1:])),
    max_leaves=6,
)


def formula(text):
    return read(f"simplify {text} + 0 * x").steps[0].args[0].args[0]


@given(FORMULAS)
def test_a_reading_and_a_result_as_shown_mean_what_was_computed(text):
    value = build(formula(text))
    for shown in (write(formula(text)), write(term_of(value))):
        assert (build(formula(shown)) - value).expand() == 0, shown
