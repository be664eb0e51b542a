"""Questions as people type them, and chat that only happens to hold a name."""

import pytest

from moot_runtime.graph.facts import Fact
from moot_runtime.graph.sqlite import SqliteStore
from moot_services.graph.likeness import Likeness
from moot_services.graph.reader import Reader
from moot_services.graph.wording import Unfit

TITLES = ("Up", "Her", "Heat", "Insomnia", "Black Swan", "Real Life", "Zelbrin", "Prophecy", "The Prophecy")
FACTS = [
    *(Fact(title, "directed_by", f"Ann Orl{number}") for number, title in enumerate(TITLES)),
    *(Fact(title, "first_shown_in", "New York") for title in TITLES),
    Fact("Heat", "has_tag", "insomnia"),
    Fact("Bo Renn", "lives_in", "Berlin"),
    Fact("Bo Renn", "knows", "Python"),
    Fact("Cy Dunn", "knows", "Python"),
]


@pytest.fixture(scope="module")
async def outcome(tmp_path_factory, embedder):
    store = SqliteStore(tmp_path_factory.mktemp("graph") / "graph.sqlite")
    await store.replace("o", "films.csv", FACTS)
    reader = Reader([store], Likeness(embedder))

    async def of(question):
        """The answers if it is read, else the entity if it is taken up."""
        try:
            return [each.place.names for each in (await reader.read("o", question, ())).readings]
        except Unfit:
            nearby = await reader.nearby("o", question)
            return nearby and nearby.mention.name

    yield of
    await store.aclose()


@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        ("Who directed The Prophecy?", [["Ann Orl8"]]),
        ("Who was the last to direct Zelbrin?", "Zelbrin"),
        ("I am writing a review. How long is Zelbrin?", "Zelbrin"),
        ("Since when has Bo Renn been away? Tell me.", "Bo Renn"),
        ("Running time of Black Swan?", "Black Swan"),
        ("Who in Berlin knows Python?", None),
    ],
)
async def test_capitals_and_the_last_mark_change_nothing(outcome, question, wanted):
    for typed in (question, question.lower(), question.lower()[:-1]):
        assert await outcome(typed) == wanted, typed


@pytest.mark.parametrize(
    "chat",
    [
        "what's up?",
        "what was her first job?",
        "why does heat rise?",
        "why do i get insomnia?",
        "why is a black swan so rare?",
        "Why are eigenvalues useful in real life?",
        "Why is New York so expensive?",
        "Can you write a poem about Zelbrin?",
        "How do I get my son to stop talking about Zelbrin?",
        "A ticket for Zelbrin is $12. How much are 5?",
    ],
)
async def test_chat_is_left_to_the_experts(outcome, chat):
    assert await outcome(chat) is None
