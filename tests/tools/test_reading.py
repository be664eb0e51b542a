"""Questions that code reads by itself, and look-alikes that it must leave alone."""

import base64
import contextlib
import datetime as dt
import hashlib
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from moot_services.tools.claim import claim
from moot_services.tools.reading.mentions import mentions
from moot_services.tools.reading.question import read
from moot_services.tools.server.app import compute

EXACT = {
    "Convert 5 km to miles": "3.106856 miles",
    "how many feet in a mile?": "5280 feet",
    "What's minus 5 Celsius in Fahrenheit?": "23 °F",
    "I'm 5'11\", what's that in cm?": "180.34 centimeters",
    "180 cm in feet and inches": "5 feet 10.87 inches",
    "How many ounces are in half a gallon?": "64 US fluid ounces",
    "How many minutes are in two and a half hours?": "150 minutes",
    "Can you turn 2.5 acres into hectares to 2 decimal places?": "1.01 hectares",
    "three quarters of a mile in yards": "1320 yards",
    "What is 7/4 of a litre in ml?": "1750 milliliters",
    "What is 10 m/s in km/h?": "36 kilometers per hour",
    "What is 8 Mb in MB?": "1 megabyte",
    "How many months in 5 years?": "60 months",
    "What day of the week was July 4, 1776?": "Thursday",
    "How many days between 25/12/2024 and 01/02/2025?": "38 days",
    "Count the days from December 30 to January 2, 2025": "3 days",
    "What's 18 months from 31 August 2024?": "2026-02-28 (Saturday, February 28, 2026)",
    "What day was the day before 1 March 2024?": "2024-02-29 (Thursday, February 29, 2024)",
    "Add 10 business days to 2025-03-08": "2025-03-21 (Friday, March 21, 2025)",
    "How many working days between 1 Jan 2025 and 31 Jan 2025 inclusive?": "23 business days",
    "Is 2100 a leap year?": "No",
    "If it's 9 am in London on July 1, 2025, what time is it in Tokyo?": "5:00 PM (17:00)",
    "What time is it in Tokyo when it's 9 am in London on 2025-01-01?": "6:00 PM (18:00)",
    "How many hours ahead of Dubai is Tokyo?": "5 hours ahead",
    "What's 2 hours before 1am?": "11:00 PM (23:00), the day before",
    "How long until 5pm if it is 2:15pm?": "2 hours 45 minutes",
    "Convert unix timestamp 1700000000 to a date": "2023-11-14 22:13:20 UTC",
    "average of 1,200, 3,400 and 5,000": "3200",
    "Find the mean and median of [3, 9, 4, 7]": "mean: 5.75; median: 5.5",
    "population standard deviation of 2 4 4 4 5 5 7 9": "2",
    "What's the 90th percentile of 1,2,3,4,5,6,7,8,9,10?": "9.1",
    "If I flip a coin ten times, what are the odds of at least 7 heads?": "11/64",
    "I roll two dice. What's the probability that they add up to 9?": "1/9",
    "What's the probability of at least one six in four rolls of a die?": "671/1296",
    "Probability of drawing two aces from a standard 52-card deck?": "1/221",
    "A bag has 5 red and 3 blue marbles. If I draw 2, what's the probability both are red?": "5/14",
    "What's the chance that two people share a birthday in a room of 23?": "0.5072972",
    "What's the monthly payment on a $250,000 mortgage at 6.5% for 30 years?": "1580.17",
    "If I invest $10,000 at 5% compounded monthly for 10 years, how much will I have?": "16470.09",
    "Simple interest on 800 dollars at 5 percent for 2 years?": "80.00",
    "How much would I have to invest to get $5000 in 3 years at 4% interest?": "4444.98",
    "How many usable hosts are in a /26?": "62",
    "What's the network address for 172.16.5.77 with mask 255.255.240.0?": "172.16.0.0",
    "Does 192.168.5.20 belong to the 192.168.4.0/23 subnet?": "Yes",
    'What\'s the SHA-256 hash of "twenty  one"?': hashlib.sha256(b"twenty  one").hexdigest(),
    "Encode the word decode in base64": base64.b64encode(b"decode").decode(),
    "Decode this base64: SGVsbG8gd29ybGQ=": "Hello world",
    "Count the characters in this sentence: I like green eggs and ham.": "26",
    'How many times does "the" appear in "The cat and the other hat"?': "2",
    'Find all matches of \\d+ in "a1 b22"': '["1", "22"]',
    'Is this valid JSON? {"a": 1,}': "No",
    'What is the city in {"home": {"city": "Oslo"}}?': '"Oslo"',
    'Does {"a": 1} match the schema {"required": ["b"]}?': "No",
    "Count the words: one fish two fish": "4",
    "Write 1994 in Roman numerals": "MCMXCIV",
    "What number is MCMLXXXIV?": "1984",
}
WITH_CONTEXT = {
    "I run 5 km every morning. How many metres is that?": "5000 meters",
    "My 30-day trial started on May 5, 2025. When does it end?": "2025-06-04",
    "The film ends at 9 pm and lasts 2 hours. When does it start?": "7:00 PM",
    "I scored 78, 85, 91, 66 and 80 on my five tests. What is the average?": "80",
    "How many r's are in strawberry?": "3",
    "My visa was issued on 14 May 2019 and is valid for 10 years. When does it expire?": "2029-05-14",
}
NOT_CLAIMED = [
    "Why does the US use miles instead of kilometres?",
    "Is 5 km a long walk?",
    "How many hours do you work in a day?",
    "How many grams in a cup?",
    "Convert 100 pounds to dollars",
    "What happened on July 4, 1776?",
    "How many days in 2020 were rainy?",
    "What is 28 Days Later?",
    "How long is the flight from London to New York?",
    "What time does the store open in Chicago?",
    "What is the MD5 hash of a file?",
    'Is "abc" an MD5 hash?',
    'What is the text of the MD5 "5d41402abc4b2a76b9719d911017c592"?',
    "How many characters are in Hamlet?",
    "What does XL mean?",
    "What are the chances I die at 40?",
    "What year did Louis XIV die?",
    "What was the average temperature in 2019 and 2020?",
    "What movies came out 30 days after 1 May 2020?",
    'How many words are in "War and Peace"?',
    "Where can I buy a 5 kg dumbbell marked in pounds?",
    "What does 3, 2, 1 mean?",
    "Why is 192.168.0.0/16 private?",
    "Is 6.5% a good mortgage rate for 30 years?",
    "How much can I borrow at 5% for 30 years if I pay $1500 a month?",
    "What is 17% of 240?",
    "255 in hex",
    # Some part of each of these would be dropped.
    "Convert 5 km to miles and tell me a joke",
    "What is 5 km in miles? What's the capital of France?",
    "5 km to miles and feet",
    "Twice 5 km in miles",
    "What is 5-10 km in miles?",
    "Convert 1,5 km to miles",
    "I have 3 ropes of 5 m each. How many feet is that?",
    "A temperature rise of 10 C in F",
    "March 5, 2025 is 30 days after what date?",
    "What is the probability of rolling a 1 or a 2 on a die?",
    "probability of not getting a 6 in 3 rolls",
    'What is the MD5 of "a" and "b"?',
]


def result(question):
    [reading] = read(question)
    return compute(reading.call.tool, reading.call.arguments).result


@pytest.mark.parametrize(("question", "expected"), EXACT.items())
def test_a_question_that_is_wholly_a_tool_call_is_exact(question, expected):
    assert claim(question, []) == "exact"
    assert (got := result(question)) == expected or got.startswith(f"{expected} (")


@pytest.mark.parametrize(("question", "expected"), WITH_CONTEXT.items())
def test_words_that_code_cannot_account_for_make_it_only_likely(question, expected):
    assert claim(question, []) == "partial"
    assert result(question).startswith(expected)


@pytest.mark.parametrize("question", NOT_CLAIMED)
def test_a_look_alike_is_not_claimed(question):
    assert claim(question, []) is None


@pytest.mark.parametrize(
    ("question", "stated"),
    [
        ("What day was 01/02/2024?", "01/02/2024 is read month first."),
        ("3pm CST to UTC", "CST is taken as UTC-06:00."),
        ("3 gallons in litres", "US measures are assumed."),
        ("2 GB in MB", "Prefixes are decimal"),
        ("variance of 1, 2, 4", "taken as a sample"),
    ],
)
def test_ambiguous_input_has_its_reading_stated(question, stated):
    assert stated in " ".join(read(question)[0].notes)


def test_the_day_that_is_taken_for_today_is_stated():
    before = dt.date.today()
    notes = " ".join(read("How many days until Christmas?")[0].notes)
    assert any(f"Today is {day.year}" in notes for day in (before, dt.date.today()))


PIECES = sorted({word for question in [*EXACT, *WITH_CONTEXT, *NOT_CLAIMED] for word in question.split()})
ODDITIES = ["0", "1/0", "9" * 40, "1e99", "0000-00-00", "99/99/9999", '"', "{", "[", ":", "\n", "²", "٣", "İ"]


@settings(max_examples=400)
@given(
    st.sampled_from([*EXACT, *WITH_CONTEXT]),
    st.lists(
        st.tuples(st.integers(0, 20), st.sampled_from(PIECES) | st.sampled_from(ODDITIES), st.booleans())
    ),
)
def test_no_mangled_question_breaks_a_reader_or_a_tool(question, edits):
    words = question.split()
    for place, word, replaces in edits[:3]:
        words[place : place + replaces] = [word]
    mentions(" ".join(words))
    for reading in read(" ".join(words)):
        with contextlib.suppress(ValueError):
            assert compute(reading.call.tool, reading.call.arguments).reading


def test_huge_text_is_not_read():
    assert claim("5 km in miles" + " " * 10**7, []) is None


def test_the_service_starts_without_the_sdk_or_pint():
    program = (
        "import sys, moot_services.tools.service, moot_services.tools.claim as c;"
        "c.claim('5 km in miles', []); print({'mcp', 'pint', 'jsonschema'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"
