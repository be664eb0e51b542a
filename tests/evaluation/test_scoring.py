"""What counts as right. Each case is (expected, reply) or (expected, reply, question)."""

import pytest

from moot.evaluation.scoring.expected import expect
from moot.evaluation.scoring.verdict import score


async def no_algebra(given, expected):
    pytest.fail(f"{given!r} and {expected!r} were taken for formulas")


async def verdict(answer, reply, question="What is it?", kind=None):
    any_of = isinstance(answer, tuple)
    answers = [answer] if isinstance(answer, str) else answer
    return await score(expect(question, answers, kind, any_of), reply, no_algebra)


REMAINDER = "What is the remainder when 500 is divided by 37?"
PAIR = "Solve a + b = 5, a - b = 1 for a."
FACTORS = "List the prime factors of 360."
COMPOSITE = "Is 91 a composite number?"
LATER = "What is 90 minutes after 11:15 AM?"
CAPITAL = "What is the capital of Australia?"
OLDER = "Who was born first, Mozart or Haydn?"
BASE = "In base 12, what is 5a + 11?"

RIGHT = {
    "ranges": [
        ("(2 <= x) & (x <= 5)", "Answer: 2 ≤ x ≤ 5"),
        ("2 <= x <= 5", "Answer: x ∈ [2, 5]"),
        ("(x < -1) | (3/2 < x)", "Answer: x > 1.5 or x < -1"),
        ("x > 6", "So the solution is (6, ∞)."),
    ],
    "tool results": [
        ("25", "The prefix of 255.255.255.128 = /25"),
        ("aGk=", "Answer: aGk=", "Encode hi in base64"),
        ("1, 22", 'Answer: ["1", "22"]'),
    ],
    "numbers": [
        ("1200", "Answer: $1,200.00"),
        ("1200", "**Answer:** 1,200 apples."),
        ("1200", "**Final Answer**\n\n1200"),
        ("1200", r"So we get $\boxed{1{,}200}$."),
        ("1200", "Answer: one thousand two hundred"),
        ("1200", "Answer: 1.2 × 10³"),
        ("1200", "Answer: 1\u202f200 €"),
        ("1200", "working\n#### 1200"),
        ("Half of 8 is 4.\n#### 4", "Answer: 4"),
        ("-5", "Answer: −$5"),
        ("-5", "It comes to minus five."),
        ("-5", "Answer:\n-5"),
        ("5", "Answer:\n- 5"),
        ("5", "Answer: 5kg"),
        ("5", "Answer: 5 ft²"),
        ("5", "Answer: 5!"),
        ("5", "**5** [1][2]\n\nSources:\n[1] Handbook"),
        ("5", "The result is 5 [1].\n\nSources:\n[1] Handbook, page 12"),
        ("5", "<think>Answer: 4</think>It is 5. Let me know if you need 1 more example."),
        ("5", "Answer: 4\nWait, that is wrong.\nAnswer: 5"),
        ("5", "Answer: 5\n\nThis is because 10 / 2 leaves 0."),
        ("5", "It is 5.\nAnswer: ..."),
        ("5", "The answer is 5. Check: 5 * 2 = 10. The answer is correct."),
        ("64", "After 3 weeks, the farm has 64 goats."),
        ("64", "Answer: 64 goats, which is 4 more than before."),
        ("64", "Answer: 40 goats + 24 kids = 64"),
        ("64", "Answer: 64 (40 + 24)"),
        ("64", "Totals:\n- Goats: 40\n- Kids: 24\n- All: 40 + 24 = 64"),
        ("64", "Each one gets 64."),
        ("64", "2^6 = 64"),
        ("120", "Answer: 120 minutes or 2 hours"),
        ("120", "Answer: 120 minutes (2 hours)"),
        ("19", "The remainder when 500 is divided by 37 is 19.", REMAINDER),
        ("19", "19 is the remainder when 500 is divided by 37.", REMAINDER),
        ("19", "Answer: 500 divided by 37 leaves 19", REMAINDER),
        ("3", "Answer: a = 3, b = 2", PAIR),
        ("x = 3", "Answer: 3"),
        ("3/8", r"Answer: \(\frac{3}{8}\)"),
        ("-3/8", r"Answer: $-\dfrac{3}{8}$"),
        ("3/8", "Answer: 0.375 or 3/8"),
        ("3/8", "Answer: three eighths"),
        ("7/2", "Answer: 3½"),
        ("1/3", "Answer: 0.33"),
        ("1/3", "Answer: 33.3%"),
        ("1200", "Answer: twelve hundred"),
        ("1/7", "`1/7` = 1/7 ≈ 0.1"),
        ("32", "sqrt(1000) = 31.62 ≈ 32"),
        ("3.14", "Answer: 3.14159"),
        ("25%", "Answer: 0.25"),
        ("25", r"Answer: 25\%"),
        ("0.25", "Answer: 25 percent"),
        ("2500000", "Answer: 2.5 million"),
        ("40 million", "Answer: 40,000,000"),
        ("four decades", "Answer: 4 decades"),
        ("5 km", "Answer: 5 kilometers"),
        ("8,100 residents", "Answer: 8100 people"),
        ("9" * 5000, "Answer: " + "9" * 5000),
    ],
    "bases": [
        ("6b", "Answer: 6B", BASE),
        ("6b", "5a + 11 = 6b₁₂", BASE),
        ("6b", "The sum of 5a and 11 is 6b in base 12.", BASE),
        ("-1e5", "Answer: -1e5 (base 16)", "Write -485 in base 16."),
        ("ff", "Answer: 0xFF", "What is 255 in hexadecimal?"),
        ("101", "Answer: 0b0101", "Write 5 in binary."),
    ],
    "sets": [
        ("2, 3, 5", "Answer: 5, 3 and 2"),
        ("2, 3, 5", "Answer: {2,3,5}"),
        ("2, 3, 5", "The prime factors of 360 are 2, 2, 2, 3, 3, and 5.", FACTORS),
        ("2, 3, 5", "Answer: 360 = 2³ × 3² × 5", FACTORS),
        ("2, 3, 5", r"Answer: $2^{3} \times 3^{2} \times 5$", FACTORS),
        ("2, 3, 5", "They are:\n\n1. 2\n2. 3\n3. 5"),
        ("-2, 1/2", "Answer: x = 0.5 or x = -2"),
        ("-2, 7", "The roots are:\nx = -2\nx = 7"),
        ("-2, 7", r"So $x = \boxed{7}$ and $x = \boxed{-2}$."),
        ("-4, 4", "Answer: x = ±4"),
        ("3, 1200", "Answer: 3 and 1,200"),
        ("x = 2, y = 3", "Answer: y = 3 and x = 2"),
        ("(1, 2)", "Answer: (1,2)"),
        ("[[1, 2], [3, 4]]", r"Answer: \begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}"),
        ("1, 4, 9", "Answer: 1 < 4 < 9", "Sort 9, 1, 4."),
        (["red", "dark green"], "Answer: Dark green and red."),
    ],
    "booleans": [
        ("True", "Answer: Yes"),
        ("no", "Answer: False"),
        ("True", "Yes, it is. It has no other form, and 7 divides it.", COMPOSITE),
        ("True", "Answer: 91 is a composite number.", COMPOSITE),
        ("True", "Since 7 divides it, 91 is not prime.", COMPOSITE),
        ("False", "Therefore, 91 is a prime number.", COMPOSITE),
        ("False", "Answer: It isn't composite.", COMPOSITE),
        ("False", "Answer: No, 91 is prime.", COMPOSITE),
        ("True", "91 is composite = True", COMPOSITE),
    ],
    "moments": [
        ("12:45 PM", "Answer: 12:45", LATER),
        ("12:45 PM", "It is 12:45 p.m., 90 minutes after 11:15 AM.", LATER),
        ("9:00 PM", "Answer: 9pm"),
        ("21:00", "Answer: 9:00 PM"),
        ("12:00 AM", "Answer: midnight"),
        ("2031-03-09", "Answer: Sunday, March 9th, 2031"),
        ("2031-03-09", "Answer: the 9th of Mar 2031"),
        ("25/03/2031", "Answer: 3/25/2031"),
        ("9 March", "Answer: 2031-03-09"),
        ("2031-03-09T14:30:00", "Answer: 9 March 2031 at 2:30 pm"),
    ],
    "text": [
        ("Canberra", "Answer: **canberra**."),
        ("Canberra", "The capital of Australia is Canberra. Many people think it is Sydney.", CAPITAL),
        ("Canberra", "Sydney is the largest city. So the capital is Canberra, which lies inland.", CAPITAL),
        ("Canberra", "Australia's capital is [Canberra](https://example.org/c) [1].", CAPITAL),
        ("São Paulo", "Answer: Sao Paulo"),
        ("The Who", "Answer: the who"),
        ("J. R. R. Tolkien", "It was written by J. R. R. Tolkien.", "Who has written it?"),
        ("Haydn", "Haydn was born first.", OLDER),
        ("salt and pepper", "Answer: pepper & salt"),
        (("USA", "United States"), "Answer: the United States"),
        (("Alien", "Aliens 2", "Heat"), "Answer: Heat, Aliens 2"),
        (("1984", "1999"), "Answer: 1984 and 1999"),
        (("1984", "1999"), "It came out in 1999."),
        ("Monday", "Weekday of 3 March 2031 = Monday", "What day of the week is 3 March 2031?"),
        ("10.0.0.255", "Answer: `10.0.0.255`"),
    ],
}

WRONG = {
    "ranges": [("x > 6", "Answer: x < 6"), ("x > 6", "Answer: x ≥ 6"), ("x > 6", "Answer: 6")],
    "tool results": [("aGk=", "Answer: AGK=", "Encode hi in base64")],
    "numbers": [
        ("1000000", "Answer: 1000001"),
        ("1000000", "Answer: 1000000.4"),
        ("1000.2", "Answer: 1000"),
        ("1000.02", "Answer: 1000.0"),
        ("2.5", "Answer: 2.51"),
        ("1/3", "Answer: 0.3"),
        ("1/3", "Answer: 0.334"),
        ("1/5000", "Answer: 0.00"),
        ("5", "Answer: -5"),
        ("5", "Answer: 5/0"),
        ("5", "We get 5 here.\nAnswer: 6"),
        ("5", "We get 5 here.\nAnswer: I cannot tell."),
        ("5", "Answer: 5 + 3"),
        ("5", "Answer: 5x"),
        ("5", "Answer: 5√2"),
        ("5", "Answer: sqrt(5)"),
        ("5", "Answer: x > 5"),
        ("5", "Answer: not 5"),
        ("5", "Answer: 5:30"),
        ("5", "Answer: 5 million"),
        ("5", ""),
        ("5", "Did you mean 5 days?"),
        ("5 km", "Answer: 5 miles"),
        ("25%", "Answer: 0.25%"),
        ("2", "Answer: a = 3, b = 2", PAIR),
        ("37", "The remainder when 500 is divided by 37 is 20.", REMAINDER),
    ],
    "several guesses": [
        (right, reply)
        for right in ("5", "6")
        for reply in (
            "Answer: 5 or 6",
            "Answer: 5, 6, 7",
            "Answer: 5 (or 6)",
            "Answer: 5 apples or 6 apples",
            "Answer: between 5 and 6",
            "Answer: 5-6",
            "Answer: x = 5 or x = 6",
            "It is 5, or maybe it is 6.",
            "Answer: 5. Or 6.",
            "It could be:\n- 5\n- 6",
            r"$\boxed{5}$ or $\boxed{6}$",
            r"$\boxed{5}$ or 6",
        )
    ],
    "bases": [
        ("6b", "Answer: 6", BASE),
        ("6b", "Answer: 6a or 6b", BASE),
        ("12", "It is 6b in base 12", BASE),
    ],
    "sets": [
        ("2, 3, 5", "Answer: 2, 3"),
        ("2, 3, 5", "Answer: 1, 2, 3, 5"),
        ("2, 3", "Answer: 2^3"),
        ("x = 2, y = 3", "Answer: x = 3, y = 2"),
        ("(1, 2)", "Answer: (2, 1)"),
        ("1, 4, 9", "Answer: 9, 4, 1", "Sort 9, 1, 4."),
        ("ant, bee", "Answer: bee, ant", "Sort bee and ant."),
        (["red", "green"], "Answer: red"),
        (["red", "green"], "Answer: red, green, blue"),
    ],
    "booleans": [
        ("True", "Answer: yes or no"),
        ("False", "Answer: yes or no"),
        ("True", "Answer: not true"),
        ("True", "To see if 91 is a composite number, we look for factors.", COMPOSITE),
        ("False", "There is no way to know.", COMPOSITE),
        ("True", "Answer: 91", COMPOSITE),
        ("True", "Answer: 91 is not a composite number.", COMPOSITE),
        ("yes", "Mars is larger than Venus.", "Is Venus larger than Mars?"),
    ],
    "moments": [
        ("9:00 PM", "Answer: 9:00 AM"),
        ("9:00 PM", "Answer: 9:00"),
        ("9:00 PM", "Answer: 8:00 PM or 9:00 PM"),
        ("2031-03-09", "Answer: March 9"),
        ("2031-03-09", "Answer: 2031-09-03"),
        ("2031-03-09", "Answer: 31 February 2031"),
    ],
    "text": [
        ("Canberra", "Answer: Sydney or Canberra"),
        ("Canberra", "Answer: Canberra (or Sydney)"),
        ("Canberra", "Answer: Canberra, Sydney, Perth"),
        ("Canberra", "The capital is not Canberra.", CAPITAL),
        ("Canberra", "It is one of these:\n- Sydney\n- Canberra"),
        ("Canberra", "Answer: Canberra, ACT"),
        ("York", "Answer: New York"),
        ("C++", "Answer: C"),
        ("x > 3", "Answer: x < 3"),
        ("Haydn", "Answer: Mozart and Haydn", OLDER),
        ("Haydn", "Mozart was born earlier than Haydn.", OLDER),
        (("Alien", "Heat"), "Answer: Alien, Jaws, Heat"),
    ],
}


def cases(table):
    return [pytest.param(case, id=f"{kind}: {case[1][:40]}") for kind, some in table.items() for case in some]


@pytest.mark.parametrize("case", cases(RIGHT))
async def test_right(case):
    assert (found := await verdict(*case)).right, found


@pytest.mark.parametrize("case", cases(WRONG))
async def test_wrong(case):
    assert not (found := await verdict(*case)).right, found


async def test_token_f1_gives_part_credit_to_text_alone():
    partly = await verdict("Wolfgang Amadeus Mozart", "Answer: Mozart")
    assert (partly.right, partly.f1) == (False, 0.5)
    assert (await verdict("Mozart", "")).f1 == 0
    assert (await verdict("5", "Answer: 5")).f1 is None


async def test_a_stated_kind_overrides_the_guess():
    assert (await verdict("007", "Answer: 7")).right
    assert not (await verdict("007", "Answer: 7", kind="text")).right
    assert not (await verdict("1, 2", "Answer: 2, 1", kind="list")).right
    assert not (await verdict(("red", "green"), "Answer: red", kind="set")).right
