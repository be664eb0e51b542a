"""From a question to a walk, with no model."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import settings as trying
from hypothesis import strategies as st

from moot_contracts.values import Turn
from moot_runtime.errors import SetupError
from moot_runtime.graph.facts import Fact
from moot_runtime.graph.files import read_facts
from moot_runtime.graph.sqlite import SqliteStore
from moot_services.graph import reply
from moot_services.graph.likeness import Likeness
from moot_services.graph.reader import Reader
from moot_services.graph.walk import MOST_LINKS
from moot_services.graph.wording import Unfit

DATA = Path(__file__).parents[2] / "benchmarks" / "data"
BOOKS = [
    Fact(title, relation, value)
    for title, author, press in [
        ("It", "King", "Viking"),
        ("Up", "Sukenick", "Dial"),
        ("New York", "Rutherfurd", "Century"),
        ("New York 2140", "Robinson", "Orbit"),
        ("Not Dark Yet", "Ellingsen", "Two Dollar Radio"),
    ]
    for relation, value in (("written_by", author), ("published_by", press))
]


@pytest.fixture(scope="module")
async def reader(tmp_path_factory, embedder):
    store = SqliteStore(tmp_path_factory.mktemp("graph") / "graph.sqlite")
    for field in ("org", "services"):
        name = f"graph_{field}.csv"
        await store.replace(field, name, read_facts((DATA / name).read_bytes(), name))
    await store.replace("books", "books.csv", BOOKS)
    yield Reader([store], Likeness(embedder))
    await store.aclose()


async def settled(reader, owner, question, earlier=()):
    """The answer that code gives unaided, if it gives one."""
    try:
        choice = await reader.read(owner, question, earlier)
    except Unfit:
        return None
    return choice.readings[0].place.names if choice.settled else None


@pytest.mark.parametrize("field", ["org", "services"])
async def test_code_answers_most_questions_and_none_wrongly_without_saying_so(reader, field):
    rows = [json.loads(line) for line in (DATA / f"graph_{field}.jsonl").read_text("utf-8").splitlines()]
    right = 0
    for row in rows:
        names = await settled(reader, field, row["question"])
        if names and set(names) == set(row["answers"]):
            right += 1
        elif names:
            choice = await reader.read(field, row["question"], ())
            assert await choice.witness.unvouched(choice.readings[0]), (row, names)
    assert right >= 0.85 * sum(bool(row["answers"]) for row in rows)


@pytest.mark.parametrize(
    ("question", "names"),
    [
        ("Who wrote It?", ["King"]),
        ('who wrote "up"', ["Sukenick"]),
        ("Who wrote it?", None),
        ("Who wrote up the minutes?", None),
        ("Look up who wrote New York 2140", ["Robinson"]),
        ("who wrote new york", ["Rutherfurd"]),
        ("Who wrote New York 2141?", None),
        ("Who published Not Dark Yet?", ["Two Dollar Radio"]),
        ("Who did not write New York?", None),
        ("Who wrote the sequel to New York?", None),
        ("Who first published New York?", None),
        ("Who published New York in Germany?", None),
        ("What has Robinson written?", ["New York 2140"]),
        ("Quick question: do you happen to know who published what King wrote? Thanks!", ["Viking"]),
    ],
)
async def test_names_are_linked_and_no_word_is_dropped(reader, question, names):
    assert await settled(reader, "books", question) == names


@pytest.mark.parametrize(
    ("questions", "names"),
    [
        (["Who mentors Ben Okafor?", "Where is she based?"], ["Toronto"]),
        (["Who reports to Omar Haddad?", "What are their skills?"], ["C++", "Python", "Rust"]),
        (["Who reports to Omar Haddad?", "Who does he report to?"], ["Priya Nair"]),
        (["Who leads Platform?", "What is it part of?"], ["Engineering"]),
        (["Who leads Platform?", "And Mobile?"], ["Lucy Chen"]),
        (["Who leads Platform?", "What about Mobile?", "Who is in it?"], ["Ivan Petrov", "Lucy Chen"]),
        (["Who leads Platform?", "And the members?"], ["Ben Okafor", "Omar Haddad", "Zoë Martin"]),
        (["Where is Mia Rossi based?", "Which country is that place in?"], ["Germany"]),
        (["Where is Ivan Petrov based?", "Who works there?"], ["Ivan Petrov", "Omar Haddad", "Tomás Reyes"]),
        (["Who leads Platform?", "Who is his manager?", "And who is her manager?"], ["Greta Lind"]),
        (["Who leads Platform?", "Who mentors Lucy Chen?"], ["Hana Sato"]),
        (["Who leads Platform?", "What about Mars?"], None),
        (["Who leads Platform?", "What is the tallest tree?", "Where is it based?"], None),
        (["Who is the mayor of Berlin?", "Where is he based?"], None),
    ],
)
async def test_follow_ups(reader, questions, names):
    earlier = []
    for question in questions[:-1]:
        text = "Something else."
        if await settled(reader, "org", question, earlier):
            text = reply.write((await reader.read("org", question, earlier)).readings[0], 200, []).text
        earlier += [Turn(role="user", content=question), Turn(role="assistant", content=text)]
    assert await settled(reader, "org", questions[-1], earlier) == names


@pytest.mark.parametrize(
    ("question", "opening"),
    [
        ("Does Ben Okafor report to Omar Haddad?", "Yes: **Omar Haddad** [1]\n"),
        ("Does Omar Haddad report to Ben Okafor?", "The graph does not say so of Ben Okafor. It has:"),
        ("How many people report to Greta Lind?", "The graph has 3:\n\n- **Hana Sato** [1]\n"),
    ],
)
async def test_yes_or_no_and_counts(reader, question, opening):
    [reading] = (await reader.read("org", question, ())).readings
    assert reply.write(reading, 200, []).text.startswith(opening)


async def test_a_walk_is_the_same_in_each_store_and_a_hub_is_bounded(store, owner, embedder, monkeypatch):
    monkeypatch.setattr("moot_services.graph.walk.MOST_LINKS", 20)
    facts = [Fact(f"app-{n}", "depends_on", "libc") for n in range(30)]
    await store.replace(owner, "a.csv", [*facts, *(Fact(f.subject, "owned_by", "Core") for f in facts)])
    choice = await Reader([store], Likeness(embedder)).read(owner, "Who owns what depends on libc?", ())
    written = reply.write(choice.readings[0], 200, [])
    assert (written.detail["answers"], written.detail["truncated"]) == (["Core"], True)
    assert "The list is cut: it shows 1 of at least 1." in written.text
    assert reply.names_in(written.text) == []


async def test_a_hub_of_a_hundred_thousand_facts_is_not_read_whole(tmp_path, embedder):
    store = SqliteStore(tmp_path / "graph.sqlite")
    await store.replace("o", "a.csv", (Fact(f"app-{n}", "depends_on", "libc") for n in range(100_000)))
    [reading] = (await Reader([store], Likeness(embedder)).read("o", "What depends on libc?", ())).readings
    await store.aclose()
    assert len(reading.place.entities) == MOST_LINKS
    assert "it shows 200 of at least 5,000" in reply.write(reading, 200, []).text


async def test_plain_wordings_need_no_embedding_model(store, owner):
    class Missing:
        async def embed(self, texts):
            raise SetupError("no model")

    await store.replace(owner, "a.csv", BOOKS)
    reader = Reader([store], Likeness(Missing()))
    assert await settled(reader, owner, "Which novels were written by King?") == ["It"]
    assert await settled(reader, owner, "Who penned It?") is None


_PIECES = (
    "who which what does is the of 's in by with same share co- has not it and ? , manager team reports to"
)


@trying(max_examples=150)
@given(st.lists(st.sampled_from([*_PIECES.split(), "Ben Okafor", "Platform", "C++"]) | st.text(max_size=4)))
async def test_any_text_is_read_or_refused_and_answers_are_real(reader, pieces):
    earlier = [Turn(role="user", content="Who leads Platform?"), Turn(role="assistant", content="**x**")]
    names = await settled(reader, "org", " ".join(pieces), earlier)
    facts = (DATA / "graph_org.csv").read_text("utf-8")
    assert all(name in facts for name in names or ())


async def test_a_noun_narrows_by_the_kinds_that_facts_state(store, owner, embedder):
    facts = [Fact("P-7", "feeds", "V-1"), Fact("P-7", "feeds", "T-2"), Fact("V-1", "is_a", "valve")]
    await store.replace(owner, "a.csv", facts)
    assert await settled(Reader([store], Likeness(embedder)), owner, "Which valves does P-7 feed?") == ["V-1"]


ESTATE = [
    *(Fact(tower, "stands_in", town) for tower, town in [("North Tower", "Aldwick"), ("Old Tower", "Brede")]),
    *(
        Fact(bell, "hung_in", tower)
        for bell, tower in [("Tom Bell", "North Tower"), ("Ivy Bell", "Old Tower")]
    ),
    Fact("Tom Bell", "cast_by", "Marsh Foundry"),
    Fact("Marsh Foundry", "headquartered_in", "Brede"),
]


@pytest.mark.parametrize(
    ("question", "names", "left_aside"),
    [
        ("Where does Marsh Foundry have its headquarters?", ["Brede"], ()),
        ("Which towers ring with bells that came from Marsh Foundry?", ["North Tower"], ("ring",)),
        ("What is the weight of the bells that Marsh Foundry cast?", None, None),
        ("Which towers did Marsh Foundry not cast bells for?", None, None),
    ],
)
async def test_words_alone_find_a_path_that_grammar_does_not(tmp_path, embedder, question, names, left_aside):
    store = SqliteStore(tmp_path / "graph.sqlite")
    await store.replace("local", "estate.csv", ESTATE)
    try:
        choice = await Reader([store], Likeness(embedder)).read("local", question, ())
    except Unfit:
        choice = None
    await store.aclose()
    if names is None:
        assert choice is None or not choice.settled
    else:
        [reading] = choice.readings
        assert (reading.place.names, reading.wording.passed_over) == (names, left_aside)
        assert not (choice.sure or reading.literal)
