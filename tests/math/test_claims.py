"""What the branch takes for its own, and what it leaves."""

import re
import subprocess
import sys

import pytest

from moot_services.math.claim import claim
from moot_services.math.reading.problem import MAX_CHARS, MAX_TURNS
from moot_services.math.reading.rules import Choice, Slot, grammar
from tests.math.asking import turns

LOOKALIKES = """
    Who won 3-1 in 2014? | What is 9/11? | what is 24/7 | What's 20/20? | what is 120/80 | 3-1 | 2014-2015
    What is 7-11? | 555-123-4567 | 555-1234 | +1 555 123 4567 | 1-800-273-8255 | 2024-01-15 | 12/25/24
    calculate 12/25/2024 - 1/1/2024 | What is 3.11.7? | 10.0.0.0/8 | What is 5G? | What is a 2x4? | 1920x1080
    what is 401(k) | What is 501(c)(3)? | what is E = mc^2 | What is C++? | what is I/O | what is pi
    what is 42
    what is 007 + 1 | What is a prime number? | I <3 u | 2+2=5 | x = 5 | What is the X factor? | Factor X
    Round 2 | two and a half | What is 9 to 5? | What is 16:9? | what is 100% | what is R2-D2 | what is F-16
    what is 4-4-2 | what is 50/30/20 | what is O(n^2) | what is f(x) | what is 747-400 | Take Five
    Seven of Nine | what is floor 13 | what is sec 230 | what is 9 3/4 | i = i + 1 | is A greater than B
    5km + 3km | 2h + 30m | convert 90 degrees to radians | mean of 1, 2, 3 | what is 10 in base64
    what is $5 + €3 | what is 1,5 + 2,5 | 2*1,5+2 | what is 7 times 8! | find dy/dx | thanks
"""
PARTLY = """
    what is 2+2 and who is the president | what is 2+2 in French | Explain why 2+2=4
    what is 0.1 + 0.2 in javascript | Solve 2x+3=9 step by step | factor x^2 - 1 and x^2 + x
    2x=4. What is 3+3? | solve 2x=4. 3y=9 | Is 15 divisible by 3 and 5? | what is 15% of 80 and 90
    what is 2+2, but not 4 | do not calculate 2+2 | what is 2 + 2 +
    is pi approximately equal to 3.14 | derivative of x^2 plus derivative of x^3 | factor 2x2 + 3x + 1
    integral of x dx + 1 | 12 divided by twice 3
"""


def each(text):
    return re.split(r" \| |\n +", text.strip())


@pytest.mark.parametrize("question", each(LOOKALIKES))
def test_numbers_alone_do_not_make_a_calculation(question):
    assert claim(question, []) != "exact"
    assert claim(question, turns("what is 6 * 7?")) != "exact"


@pytest.mark.parametrize("question", each(PARTLY))
def test_nothing_is_dropped_to_make_a_question_exact(question):
    assert claim(question, []) != "exact"


@pytest.mark.parametrize(
    "question", ["calculate 9/11", "What is 9 / 11?", "what is 144/12", "3 - 1", "100-37"]
)
def test_a_verb_or_spacing_settles_it(question):
    assert claim(question, []) == "exact"


@pytest.mark.parametrize("follow_up", ["and times 3?", "what about 20%?", "double it"])
def test_a_follow_up_needs_a_calculation_just_before_it(follow_up):
    assert claim(follow_up, turns("17% of 240")) == "exact"
    assert claim(follow_up, []) is None
    assert claim(follow_up, turns("17% of 240", "Who wrote Emma?")) is None


def test_a_follow_up_that_fits_in_two_places_is_left():
    assert claim("what about 5?", turns("2 + 3")) is None


def test_a_word_problem_is_likely():
    assert claim("Ann has 12 apples and buys 3 bags of 4 more. How many apples has she now?", []) == "likely"


@pytest.mark.parametrize(
    "question",
    [
        "1 + " * MAX_CHARS + "1",
        "2" + "^2" * 200,
        "-" * 400 + "1 + 1",
        "100" + " - 1%" * 100,
        "the sum of 1 and " * 100,
        "please " * 280,
    ],
    ids=["long", "tall", "negated", "percentages", "nested", "polite"],
)
def test_input_past_the_limits_is_not_claimed(question):
    assert claim(question, []) != "exact"


def test_a_chain_of_follow_ups_is_followed_only_so_far():
    assert claim("times 2", turns("2 + 2", *["times 2"] * (MAX_TURNS - 1))) == "exact"
    assert claim("times 2", turns("2 + 2", *["times 2"] * MAX_TURNS)) is None


def test_claiming_imports_no_sympy():
    code = "import sys, moot_services.math.claim as c; print(c.claim('2 + 2', []), 'sympy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "exact False\n"


def slots(wording):
    for item in wording:
        if isinstance(item, Slot):
            yield item
        elif isinstance(item, Choice):
            yield from (slot for option in item.options for slot in slots(option))


def test_every_rule_names_only_kinds_and_slots_that_exist():
    kinds = {*grammar().rules, "formula", "continued", "term", "number", "ordinal", "letter"}
    for rule in (rule for rules in grammar().rules.values() for rule in rules):
        assert {slot.kind for slot in slots(rule.wording)} <= kinds, rule.meaning
        named = set(re.findall(r"\b[a-z]\b(?!\()", rule.meaning))
        assert named <= {slot.name for slot in slots(rule.wording)}, rule.meaning
