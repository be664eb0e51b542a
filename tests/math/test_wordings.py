"""Everyday ways to put a task, and those that only come close to one."""

import pytest

from moot_services.math.claim import claim
from moot_services.math.reading.asides import read_among_asides
from moot_services.math.reading.problem import read
from tests.math.asking import result, table

ROWS = table("""
    x^2 - 4 roots => x = -2 or x = 2
    to 2 decimal places, 22/7 => 3.14
    The numbers are 24 and 36. What's their LCM? => 72
    The equation is 4x + 7 = 31. Solve it. => x = 6
    My number is 561. Is it prime? => No
    48 / (2 + 6) * 3. What's the right answer? => 18
    Can (x^2 - 49)/(x + 7) be simplified? Give me the simplest form => x - 7
    2x + 5 > 17, what's the range of x? => x > 6
    x^2 = 9, positive root => x = 3
    real roots of x^2 + 1 => no real solution
    x = 4 and 2x + 1 = 9, what is x + 1 => 5
    take 5, add 3, double it => 16
    divide 17 by 5, what is left over => 2
    take 30% off 50, what is left => 35
    increase 140 by a quarter => 175
    3 of 4 as a percent => 75%
    A jacket is $120 with 35% off, what do I pay? => $78
    Split a $180 bill 5 ways, how much each? => $36
    how many 5s are in 100 => 20
    ⌊7/2⌋ + 1 => 4
    log2 8 => 3
    #ff to dec => 255
    is 1024 a power of 2 => Yes
    1 + 1/2 + 1/4 + ... => 2
    1^2 + 2^2 + ... + 10^2 => 385
    how many ways to choose 3 volunteers from 15 people => 455
    how many ways can 5 trophies be arranged => 120
    how many ways to arrange 6 people in a circle => 120
    how many anagrams of MISSISSIPPI => 34650
    determinant of the matrix with rows (1, 2) and (3, 4) => -2
    determinant of a 2x2 matrix {{1, 2}, {3, 4}} => -2
    is [[1,2],[2,4]] invertible => No
    largest eigenvalue of [[1,0],[0,-5]] => 1
    what happens to sin(x)/x as x gets close to 0 => 1
    area under x^2 from 0 to 3 => 9
""")
NAMES = """
    root 66 | What is double 11? | triple 7 | square one | a quarter of 2024 | 2020! | what is 2020! | 25 dec
    5 factors | what's the difference between 401 and 403 | difference between 3.11 and 3.9 | 120 over 80
"""
TWO_READINGS = """
    1/2 more than 3 | increase 10 by 1/2 | reduce 6/8 by 2 | 20% increased by 5% | negative 3 squared
    how many 3s are in 333 | how many 9s are there in 100 | original price 80 after 20% off
    how many ways to pick 2 aces from 52 cards | how many ways to choose 3 teams from 12 players
    how many ways to choose 2 teams of 5 | how many combinations of 4 digits from 10 digits
    how many ways to order 3 toppings from 8 toppings | What are the anagrams of listen?
    permutations of ABC | list the permutations of 3 letters | solve sin x = 0 for x between 0 and 360
    determinant of a 3x3 matrix [[1,2],[3,4]] | 1^1 + 2^2 + ... + 10^10
"""
BEARS_ON_IT = """
    Use Roman numerals. What is 5 + 5? | We work in base three. What is 2 + 2? | What is 5 + 5? Who asked?
    My Python code is broken. What is 7 / 2? | What is 6 * 7? Explain it. | I have two of them. What is 6 * 7?
"""


def each(text):
    return [question.strip() for line in text.strip().splitlines() for question in line.split(" | ")]


@pytest.mark.parametrize(("conversation", "expected"), ROWS, ids=[row[0][0] for row in ROWS])
def test_an_everyday_wording_is_read(conversation, expected):
    assert result(*conversation) == expected


@pytest.mark.parametrize("question", each(NAMES) + each(TWO_READINGS))
def test_what_may_mean_something_else_is_not_exact(question):
    assert claim(question, []) != "exact"


def test_a_verb_makes_a_name_a_calculation():
    assert claim("calculate 2020!", []) == "exact"


@pytest.mark.parametrize(
    ("question", "task", "aside"),
    [
        ("My calculator died. What is 918 - 379?", "What is 918 - 379", "My calculator died."),
        ("solve 2x = 8, my brain is fried", "solve 2x = 8", "my brain is fried"),
        ("I need 5% of 1,840 for an invoice", "5% of 1,840", "for an invoice"),
    ],
)
def test_a_remark_is_set_aside(question, task, aside):
    assert claim(question, []) == "partial"
    assert read_among_asides(question) == (read(task), [aside])


@pytest.mark.parametrize("question", each(BEARS_ON_IT))
def test_a_remark_that_may_matter_is_not(question):
    assert read_among_asides(question) is None
