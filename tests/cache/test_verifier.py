"""Which wordings the verifier takes for one question."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from moot_services.cache.matching.verifier import asks_the_same

SAME = """
Capital of Australia? | What's Australia's capital city?
How do I enable 2FA? | how can i turn on two-factor authentication
How do I turn the alarm off? | What's the best way to disable the alarm?
In Python, how do I sort a list? | How to sort a list in Python
How do I sort a list in Python? | python sort list
Why is my bread dense? | Hi, quick question: what makes my bread so dense? Thanks!
Can I freeze soup? | Can soup be frozen?
Can rabbits eat celery? | Is celery safe for rabbits to eat?
How do I get wine out of a carpet? | How do you remove wine from your carpet?
Is there a train from Oslo to Bergen? | Is there a train to Bergen from Oslo?
What's the difference between a frog and a toad? | How does a toad differ from a frog?
What does entropy mean? | What is entropy?
How many ounces are in two cups? | How many oz in 2 cups
How often should I water a cactus? | How frequently do you need to water a cactus?
How do I renew my passport? | How do I renew my pasport?
Wie spät öffnet die Bank? | wie spät öffnet die Bank
"""
DIFFERENT = """
How do I enable 2FA? | How do I disable 2FA?
How do I turn the alarm on? | How do I turn the alarm off?
What is 17% of 240? | What is 17% of 340?
What is 17% of 240? | What is 240% of 17?
What is 5 - 3? | What is 5 + 3?
What is the cube of -5? | What is the cube of 5?
What is 5! | What is 5
Is 1.5 a lot for a fee? | Is 15 a lot for a fee?
How long does a 5 MB upload take? | How long does a 5 Mb upload take?
How bright is a 5 mW laser? | How bright is a 5 MW laser?
How do I convert miles to km? | How do I convert km to miles?
How do I convert an int array to a string? | How do I convert an int to a string array?
Is there a train from Oslo to Bergen? | Is there a train from Bergen to Oslo?
How do I learn C? | How do I learn C++?
How do I learn C#? | How do I learn C++?
Why is vitamin A good for the skin? | Why is vitamin good for the skin?
What do people in Turkey eat? | What do people in turkey eat?
Why does my cat eat? | Why doesn't my cat eat?
How do I bake bread with yeast? | How do I bake bread without yeast?
Should I stretch before running? | Should I stretch after running?
How do I make chocolate milk? | How do I make milk chocolate?
What is the history of art? | What is the art of history?
What is art history? | What is the art of history?
Who is my teacher's student? | Who is the teacher of my student?
Can I sue my landlord? | Can my landlord sue me?
Can I sue for libel? | Can I be sued for libel?
Can I see their messages? | Can they see my messages?
Can you see my screen? | Can I see my screen?
Who killed Caesar? | Who did Caesar kill?
Who is the king of Spain? | Who was the king of Spain?
Who directs the opera? | Who directed the opera?
What is the largest city in Peru? | What are the largest cities in Peru?
What is my IP address? | What is an IP address?
What is your name? | What is my name?
What is a moon? | What is the moon?
Is Jupiter bigger than Saturn? | Is Saturn bigger than Jupiter?
How do I write a file? | How do I write to a file?
How do I write a letter to my boss? | How do I write a letter for my boss?
Can I get there in time? | Can I get there on time?
Can I eat in 5 hours? | Can I eat at 5 hours?
How long does cooked rice keep? | How long does cooking rice keep?
How old is the universe? | How old is the university?
How do I make a plan? | How do I make a plane?
Is nitrate bad for fish? | Is nitrite bad for fish?
How do I start a dairy? | How do I start a diary?
How do I remove a tick? | Why do I remove a tick?
Is it legal to park here? | Is it safe to park here?
How do I train a dog? | How do I train a deaf dog?
How do I write a cover letter? | write cover letter
When I boil eggs, do they crack? | When do boiled eggs crack?
What does big mean? | What does large mean?
Translate "how do I fix it" | Translate "how can I repair it"
How do you spell the colour gray? | How do you spell the colour grey?
Fix: how do I goes there | Fix: how can I goes there
Why does `a = b` fail? | Why does `a =  b` fail?
¿Cómo activo la alarma? | ¿Cómo desactivo la alarma?
¿Dónde está el papa? | ¿Dónde está el papá?
Beißt der Hund den Mann? | Beißt der Mann den Hund?
Was liegt an der Straße? | Was liegt in der Straße?
Quem viu a Maria? | Quem viu Maria a?
Pourquoi mon chat mange ? | Pourquoi mon chat ne mange pas ?
从北京到上海怎么走？ | 从上海到北京怎么走？
Как включить звук? | Как выключить звук?
मुझे दिन में क्या खाना चाहिए? | मुझे दान में क्या खाना चाहिए?
"""


def pairs(table):
    return [line.split(" | ") for line in table.strip().splitlines()]


@pytest.mark.parametrize(("one", "other"), pairs(SAME))
def test_a_rewording_is_the_same_question(one, other):
    assert asks_the_same(one, other)
    assert asks_the_same(other, one)


@pytest.mark.parametrize(("one", "other"), pairs(DIFFERENT))
def test_a_change_of_meaning_is_another_question(one, other):
    assert not asks_the_same(one, other)
    assert not asks_the_same(other, one)


def test_text_longer_than_the_embedder_reads_matches_only_exactly():
    long = "My garden is small and shady. " * 40
    assert asks_the_same(f"{long}How do I grow mint?", f"{long}How do I grow mint?")
    assert not asks_the_same(f"{long}How do I grow mint?", f"{long}How can I grow mint?")


WORDS = "how what why is the a do I can to of in from and or not cat dog's fix 5 , ? - $ \\1 \" ' é 猫"
TEXTS = st.lists(st.sampled_from(WORDS.split()), max_size=12).map(" ".join) | st.text(max_size=30)


@given(TEXTS, TEXTS)
def test_any_text_matches_itself_and_the_order_of_asking_does_not_matter(one, other):
    assert asks_the_same(one, one)
    assert asks_the_same(one, other) == asks_the_same(other, one)


@given(TEXTS, st.integers(0, 999), st.integers(0, 999))
def test_no_wording_hides_a_number(text, one, other):
    assert asks_the_same(f"How do I {text} {one} cats", f"How do I {text} {other} cats") == (one == other)
