"""What may be sent to the web in `auto` mode."""

import pytest

from moot_services.research.needs import only_the_web_knows, wants_the_web


@pytest.mark.parametrize(
    "message",
    [
        "Write a cover letter for me. I am at 12 Elm St, and have sold insurance on the web for years.",
        "Proofread: Our Q3 plan, with references to the Acme acquisition, is confidential.",
        "Research shows sleep matters. Rewrite this sentence formally.",
        "Write a regex to search the web logs for errors",
        "Draft a memo on the Project Falcon layoffs",
        "Feeling sad today",
        "Great news!",
        "What's the difference between weather and climate?",
        "How does the 2048 game work?",
        "Can Dr Patel prescribe me sertraline?",
        "What is my salary at Acme?",
    ],
)
def test_talk_writing_and_personal_matters_stay_here(message):
    assert not wants_the_web(message)


@pytest.mark.parametrize(
    ("message", "only"),
    [
        ("Can you find the latest news on Mars?", True),
        ("Give me the latest news", True),
        ("Who won the match yesterday?", True),
        ("Please search the web for quiet dishwashers", True),
        ("Is coffee bad for my heart? Look it up.", True),
        ("Who founded Norda Freight?", False),
        ("Tell me about Norda Freight", False),
        ("What command prints the current directory?", False),
    ],
)
def test_news_names_and_requests_for_a_search_go(message, only):
    assert (wants_the_web(message), only_the_web_knows(message)) == (True, only)
