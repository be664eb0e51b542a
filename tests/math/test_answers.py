"""Each kind of task, as people put it."""

import pytest
import sympy as sp

from tests.math.asking import ask, result, table

ARITHMETIC = r"""
    What's 17% of 240? => 40.8
    Hey, can you tell me what 12 times 13 is? Thanks! => 156
    What is 7*8? Answer with just the number. => 56
    two hundred and five times three => 615
    3.5 million divided by 7 => 500000
    1,234.5 × 2 ÷ 3 => 823
    √144 + 2³ => 20
    0.1 + 0.2 => 0.3
    12 x 12 => 144
    -2^2 => -4
    2^3^2 => 512
    10 to the minus 3 => 0.001
    What is 1/2 divided by 3/4? => 2/3
    2 1/2 + 1 3/4 => 17/4
    two-thirds of 90 => 60
    6 × 10^8 ÷ 3 × 10^2 => 2000000
    the sum of 3 and 4 divided by 2 => 3.5
    10 minus 2 minus the product of 2 and 3 => 2
    the square of 5 plus the square of 12 => 169
    log base 2 of 8 + log base 3 of 9 => 5
    what is 5 less than 20 => 15
    cube root of -27 => -3
    square root of 16 plus 9 => 13
    What is 50 to the power of 1/2, to the nearest integer? => 7
    log base 2 of 1024 => 10
    (2+3i)(1-i) => 5 + i
    What is 5/0? => undefined
    tan 90 degrees => undefined
    Compute $\frac{2}{3} \times \frac{9}{4}$. => 3/2
    Evaluate \(\sqrt[3]{64} + 2^{5}\) => 36
    Which is bigger, 9.11 or 9.9? => 9.9
    is 3/4 greater than 2/3 => Yes
"""
FORMS = """
    round 2.675 to 2 dp => 2.68
    round -2.5 to the nearest integer => -3
    round 9.996 to two decimal places => 10.00
    round 0.004567 to 2 significant figures => 0.0046
    divide 10 by 3 to 2 decimal places => 3.33
    multiply 2.55 by 1.37 rounded to 1 dp => 3.5
    What is 22/7? Round to 2 decimal places. => 3.14
    Add 2/3 and 3/5 and give the answer as a fraction => 19/15
    Express 0.125 as a fraction in lowest terms. => 1/8
    7/3 as a mixed number => 2 1/3
    write 123456 in scientific notation => 1.23456 × 10^5
    simplify the ratio 12:18 => 2:3
    arcsin(0.5) in degrees => 30°
"""
PERCENTAGES = """
    How much is a 20% tip on $45? => $9
    20% off $80 => $64
    $80 plus 8% tax => $86.40
    100 - 20% - 10% => 72
    50% + 25% => 75%
    Split $100 between 3 people => $33.33
    What percent of 80 is 20? => 25%
    30 is 15% of what number? => n = 200
    What percent is 120 greater than 100? => 20%
    percent change from 80 to 60 => -25%
    I got 42 out of 50. What percentage is that? => 84%
    A jacket costs $120 and is 25% off. What's the sale price? => $90
"""
INTEGERS = """
    is 91 prime => No
    Is 1 a composite number? => No
    prime factorization of 360 => 2^3 × 3^2 × 5
    What are the prime factors of 360? => 2, 3, 5
    how many divisors does 360 have => 24
    gcd(120,180) => 60
    find the LCM of 12, 15, and 20 => 60
    What's the remainder if I divide 1000 by 37? => 1
    17 divided by 5 with remainder => 3 remainder 2
    2^1000000000 mod 7 => 2
    last two digits of 7^2022 => 49
    how many primes are there below 100 => 25
    1 + 2 + 3 + ... + 100 => 5050
    sum of the first 20 odd numbers => 400
    how many ways can you choose 3 people from a group of 10? => 120
    How many ways can the letters of MISSISSIPPI be arranged? => 34650
    10P3 => 720
    255 in hex => ff
    what is 1010 in binary to decimal => 10
    1011 + 110 in binary => 10001
    11 + 6 in binary => 10001
    In base 16, what is -e + a? => -4
    3c (base 15) to base 2 => 111001
"""
EQUATIONS = """
    3x - 7 = 11 => x = 6
    Can you solve x² − 7x + 12 = 0? => x = 3 or x = 4
    Find i such that i**2 - 4 = 0. => i = -2 or i = 2
    solve x^2 + 1 = 0 => x = -i or x = i
    solve x^5 - x - 1 = 0 => x ≈ 1.16730397826
    solve x^2 = 2 to 2 decimal places => -1.41 or 1.41
    solve sqrt(x+2) = x => x = 2
    solve (x^2-1)/(x-1) = 2 => no real solution
    solve x/x = 1 => x < 0 or x > 0
    solve ln(x) + ln(x-3) = ln(4) => x = 4
    solve log2(x) + log2(x-2) = 3 => x = 4
    solve x + 1 = x => no solution
    solve 2(x+1) = 2x+2 => every real x
    solve tan x = 1 => x = pi n + pi/4
    solve sin(x) = 1/2 on [0, 2pi] => x = pi/6 or x = 5 pi/6
    solve y = mx + b for m => m = (-b + y)/x
    2x+y=5; x-y=1 => x = 2, y = 1
    solve xy = 6, x + y = 5 => x = 2, y = 3 or x = 3, y = 2
    solve (x-1)/(x+2) >= 0 => x < -2 or x ≥ 1
    solve -3 < 2x + 1 <= 7 => -2 < x ≤ 3
    Twice a number plus 3 is 11. What is the number? => n = 4
    if x + 1/x = 3, what is x^2 + 1/x^2? => 7
"""
ALGEBRA = r"""
    Expand (2x - 3)(x + 5) => 2x^2 + 7x - 15
    expand (3pq + 2at)^2 => 4a^2 t^2 + 12apqt + 9p^2 q^2
    Can you factorise 6x² + 11x − 10? => (2x + 5)(3x - 2)
    simplify (x^2 - 1)/(x - 1) => x + 1
    simplify sqrt(x^2) => |x|
    simplify sqrt(x^2) assuming x is positive => x
    complete the square for 2x^2 + 8x + 3 => 2(x + 2)^2 - 5
    evaluate x^2 + y^2 when x = 3 and y = 4 => 25
    Let f(x) = 2x+1 and g(x) = x^2. Find f(g(3)). => 19
    Let f(x,y) = x - y. What is f(y,x)? => -x + y
    Suppose 3*k - 6 = 0. Let f(x) = k*x + 1. Give f(2). => 5
    \det \begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix} => -2
    inverse of [1 2; 3 4] => [[-2, 1], [3/2, -1/2]]
    inverse of [[1,2],[2,4]] => undefined
    eigenvalues of [[2,1],[1,2]] => 1, 3
"""
CALCULUS = r"""
    differentiate x^3 sin x => x^3 cos(x) + 3x^2 sin(x)
    derivative of e^2x => 2e^(2x)
    derivative of x^3 at x = 2 => 12
    f(x) = x^3, find f''(2) => 12
    Let y = x^2 and x = 3. Find dy/dx. => 6
    integral of 1/x dx => ln(|x|) + C
    $\int_0^1 x e^{x} \, dx$ => 1
    integrate 1/x from -1 to 1 => undefined
    limit of sin(x)/x as x approaches 0 => 1
    limit of e^x as x -> -infinity => 0
    lim x->0 1/x => undefined
    lim x->0+ 1/x => infinity
    sum of 1/n^2 from n=1 to infinity => pi^2/6
    \sum_{k=1}^{n} k^2 => n(n + 1)(2n + 1)/6
    maclaurin series of sin x up to order 5 => x - x^3/6 + x^5/120
"""
SEVERAL = """
    What is 6 times 7? And what is 9 squared? => 42; 81
    gcd of 12 and 18 and lcm of 4 and 6 => 6; 12
    add 5 and 7, then multiply by 3 => 36
    17% of 240 >> what about 20%? => 48
    17% of 240 >> what about 20%? >> and of 300? => 60
    5+5 >> and times 3? >> minus 10% => 27
    5+5 >> divided by 2 times 3 => 15
    expand (x+1)^2 >> now differentiate it => 2x + 2
    differentiate x^3 >> and the second derivative? => 6x
    differentiate x^3 >> what about sin(x)? => cos(x)
    Let f(x) = x^2 >> what is f(4)? => 16
    let y = x^2 >> find dy/dx => 2x
    if x = 2 what is x^3 >> what if x = 5? => 125
    let x = 3 >> x + x => 6
    let x = 3 >> differentiate x^2 => 2x
    solve 2x=10 >> now solve x^2 = 9 => x = -3 or x = 3
    solve x + y = 10, x - y = 2 >> what is xy? => 24
"""
ROWS = [
    row
    for kind in (ARITHMETIC, FORMS, PERCENTAGES, INTEGERS, EQUATIONS, ALGEBRA, CALCULUS, SEVERAL)
    for row in table(kind)
]


@pytest.mark.parametrize(("conversation", "expected"), ROWS, ids=[" >> ".join(row[0]) for row in ROWS])
def test_the_reply_ends_with_the_result(conversation, expected):
    assert result(*conversation) == expected


@pytest.mark.parametrize(
    ("question", "reading"),
    [
        ("6/2(1+2)", "(6/2) × (1 + 2) = 9"),
        ("what is 1/2x when x = 4", "(1/2)x"),
        ("simplify 6x^2/3x", "6x^2/(3x)"),
        ("80 + 15%", "80 + 15% × 80 = 92"),
        ("log 1000", "log10(1000) = 3"),
        ("derivative of log x", "d/dx (ln(x))"),
        ("sin 30", "sin(30°)"),
        ("sin 1", "sin(1 rad)"),
        ("gcd of 1,200 and 360", "gcd(1200, 360)"),
        ("convert 1010 to decimal", "1010 (base 2)"),
        ("i^2", "imaginary unit"),
        ("is 2^127 - 1 prime", "Baillie-PSW"),
    ],
)
def test_a_reading_that_was_a_choice_is_shown(question, reading):
    assert reading in ask(question)["text"]


@pytest.mark.parametrize(
    ("question", "data"),
    [
        ("17% of 240", "40.8"),
        ("is 91 prime", False),
        ("differentiate x^3", "3*x**2"),
        ("solve x^2 = 4", ["-2", "2"]),
        ("solve x + y = 3, x - y = 1", {"x": "2", "y": "1"}),
        ("what is 2+2 and 3*3", ["4", "9"]),
    ],
)
def test_the_result_is_also_data(question, data):
    assert ask(question)["detail"]["result"] == data


@pytest.mark.parametrize(
    "conversation",
    [
        ["integrate x^x"],
        ["solve x = cos x"],
        ["solve x^(2/3) = 4"],
        ["solve sin x > 0"],
        ["solve x+1=2 and x+2=5"],
        ["sum of x^n from n=0 to infinity"],
        ["if x^2 = 4 what is x + 1"],
        ["find dy/dx if x^2 + y^2 = 25"],
        ["is x + x ≠ 2"],
        ["0^0"],
        ["if x = 3, 2x + 1 = 9, find x"],
        ["area under sin x from 0 to 2pi"],
        ["1 + 1/2 + 1/3 + ..."],
        ["largest eigenvalue of [[0,1],[-1,0]]"],
        ["1 + 2 + 4 + ... + 64"],
        ["in base 8, what is 9 + 1"],
        ["solve x^2 = 4", "now factor it"],
    ],
    ids=" >> ".join,
)
def test_what_is_not_certain_is_declined(conversation):
    assert ask(*conversation).keys() == {"declined"}


@pytest.mark.parametrize(
    ("function", "wrong", "question"),
    [
        ("integrate", lambda value, *_: value, "integrate sin x"),
        ("integrate", lambda *_: sp.Integer(3), "integrate sin x from 0 to pi"),
        ("limit", lambda *_: sp.Integer(2), "limit of sin(x)/x as x -> 0"),
        ("expand", lambda value, **_: value + 1, "expand (x+1)^2"),
        ("solve", lambda _, symbols, **__: [dict.fromkeys(symbols, sp.S.One)], "solve x + y = 5, x - y = 1"),
        ("solveset", lambda *_: sp.FiniteSet(1), "solve 2^x = 32"),
        ("solveset", lambda *_: sp.EmptySet, "solve 2^x = 32"),
        ("solveset", lambda *_: sp.Interval(2, sp.oo), "solve 2x > 4"),
    ],
)
def test_a_slip_by_sympy_is_caught(monkeypatch, function, wrong, question):
    monkeypatch.setattr(sp, function, wrong)
    assert ask(question).keys() == {"declined"}
