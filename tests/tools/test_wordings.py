"""Shorthand that code reads, and questions that differ from a tool's by a word or by their order."""

import pytest

from moot_services.tools.claim import claim
from tests.tools.test_reading import result

EXACT = {
    "5h30 in minutes": "330 minutes",
    "12 stone 4 in kg": "78.01788764 kilograms",
    "1 gallon (uk) in litres": "4.54609 liters",
    "5 kg lbs": "11.02311 pounds",
    "2024-03-01 minus 2024-01-01": "60 days",
    "How many days is 2024-01-01 before 2024-03-01?": "60 days",
    "Is 2025-03-08 a weekday?": "No",
    "What date is 30 days after 5 May 2025? Use YYYY-MM-DD": "2025-06-04",
    "17:00 in 12 hour": "5:00 PM",
    "How long from 10pm to 6am?": "8 hours",
    "P(X >= 3) for B(10, 0.5)": "121/128",
    "birthday paradox 23": "0.5072972",
    "APY of 5% compounded monthly": "5.1162%",
    "What is 1000 worth at 5% simple interest a year after 3 years?": "1150.00",
    "Does 10.0.0.0/8 contain 10.1.2.3?": "Yes",
    "Is 10.1.2.3 contained in 10.0.0.0/8?": "Yes",
    "Are 10.0.0.1 and 10.0.1.1 in the same /24?": "No",
    "How many /24s fit in a /16?": "256",
    "How many addresses are available in a /24?": "254",
    'Length of "héllo" in bytes': "6",
    'Extract the emails from "a@b.com, c@d.org"': '["a@b.com", "c@d.org"]',
    'How many matches of \\d in "a1 2"?': "2",
    "Does ^[A-Z]{2}\\d{4}$ match AB12345?": "No",
    'What is the last item in the list in {"a": [1, 2, 3]}?': "3",
}
ANOTHER_QUESTION = [
    "Is 10.0.0.0/8 in 10.1.2.3?",
    "Does 10.1.2.3 contain 10.0.0.0/8?",
    "Is 10.0.0.255 usable in 10.0.0.0/24?",
    "Is 10.0.0.5 the network address in 10.0.0.0/24?",
    "How many /16s in a /24?",
    "A temperature change of 10 C in F",
    "How many days is 2024-01-01 after 2024-03-01?",
    "How many days until 1 Jan 2020?",
    "When is Orthodox Easter 2025?",
    "5:30 in 24 hour time",
    "average of 1,5 and 2,5",
    "mean of the squares of 1, 2, 3",
    "variance of the mean of 1, 2, 3",
    "probability of rolling a 6 twice",
    "probability that two dice both show 4",
    "probability of drawing all aces in 5 cards",
    "P(X != 3) for B(10, 0.5)",
    "Deposit 1000 every year at 5% for 10 years, what will I have?",
    "monthly deposit of 100 at 5% for 10 years, balance",
    "1000 at 2% interest daily for 2 years, what is the balance?",
    "annual interest on 1000 at 5% for 3 years",
    'sha256 of sha256 of "a"',
    'How many long words in "the cat sat down"?',
    "Is [1, 2] a valid JSON object?",
    "How many Roman numerals in 1994?",
]


@pytest.mark.parametrize(("question", "expected"), EXACT.items())
def test_shorthand_is_read(question, expected):
    assert claim(question, []) == "exact"
    assert (got := result(question)) == expected or got.startswith(f"{expected} (")


@pytest.mark.parametrize("question", ANOTHER_QUESTION)
def test_a_question_that_no_tool_answers_is_left(question):
    assert claim(question, []) is None


@pytest.mark.parametrize(
    "question",
    [
        "What amount will grow to 5000 at 4% in 3 years?",
        "My balance is 5000 after 3 years at 4% interest, what was the principal?",
        "What is 5000 discounted at 4% interest over 3 years worth?",
    ],
)
def test_an_amount_at_the_end_is_not_taken_for_the_principal(question):
    assert (claim(question, []), result(question)) == ("partial", "4444.98")


@pytest.mark.parametrize("question", ["500 calories in kJ", "5 nm in km"])
def test_a_unit_that_likely_means_another_is_not_exact(question):
    assert claim(question, []) == "partial"
