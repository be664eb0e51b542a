"""Which questions are taken for arithmetic stories."""

import pytest

from moot_services.math.word_problems.spot import LONGEST, is_word_problem


@pytest.mark.parametrize(
    "question",
    [
        "A crate holds 24 bottles. How many bottles are in 7 crates?",
        "i had 50 bucks and spent 12 on lunch, how much is left",
        "Nine hens lay two eggs each. How many eggs is that?",
        "Tickets are €18 each and we are 5. What's the total?",
        "Mia is 6. Her aunt is four times as old. Find the aunt's age.",
        "How far does a train go in 3 hours at 80 km/h?",
        "Rent is $900 a month and rises by 4%. Work out the new rent.",
        "Ivo takes size 4. Pia takes twice that. What size does Pia take?",
        "3 pizzas, 8 slices each, 6 people. Slices each?",
    ],
)
def test_a_story_is_spotted(question):
    assert is_word_problem(question)


@pytest.mark.parametrize(
    "question",
    [
        "Who won 3-1 in 2014?",
        "What is 9/11?",
        "How many people died between 1914 and 1918?",
        "How many astronauts flew on Apollo 11 and Apollo 12?",
        "How much faster is the iPhone 15 than the iPhone 14?",
        "Write a Python function that finds how many of 100 numbers exceed 5.",
        "Write a story about 3 sisters who wonder how many of their 20 goats are left.",
        "Translate into French: I have 3 cats and 2 dogs, how many do you have?",
        "How do I calculate the average of 2 columns over 500 rows?",
        "I have 2 kids and 3 days in Rome. What should we see?",
        "Let 3*y + 4 = 19. Calculate y.",
        "",
    ],
)
def test_other_text_with_numbers_is_left_alone(question):
    assert not is_word_problem(question)


def test_a_long_document_is_no_word_problem():
    assert not is_word_problem("We sold 4 cars. " * LONGEST + "How many is that?")
