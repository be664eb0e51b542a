"""Properties of the code that reads what users and models write."""

import json
import re
from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel

from moot_contracts.hints import Chunk
from moot_contracts.values import Turn
from moot_gateway.transcript import Content, Contradiction
from moot_runtime.models.fit import fit, share_out, tokens, tokens_in
from moot_runtime.models.replies import ReasoningSplitter, find_json
from moot_runtime.text.figures import numbers_in
from moot_services.planner.parts import split


def pieces_of(text, cuts):
    edges = [0, *sorted(cut % (len(text) + 1) for cut in cuts), len(text)]
    return [(start, text[start:end]) for start, end in pairwise(edges) if end > start]


CUTS = st.lists(st.integers(0, 500), max_size=10)
TAGGY = st.lists(st.sampled_from(["<think>", "</think>", "<", "</t", " ", "\n", "a", "b"])).map("".join)


@given(TAGGY, CUTS)
def test_reasoning_is_split_the_same_however_the_stream_is_cut(text, cuts):
    splitter, got = ReasoningSplitter(), {"content": "", "reasoning": ""}
    for channel, piece in [
        p for _, each in pieces_of(text, cuts) for p in splitter.feed(each)
    ] + splitter.close():
        got[channel] += piece
    tagged = re.fullmatch(r"\s*<think>(.*?)(?:</think>\s*(.*))?", text, re.DOTALL)
    assert (got["reasoning"], got["content"]) == ((tagged[1], tagged[2] or "") if tagged else ("", text))


class Shape(BaseModel):
    said: str


@given(st.text(), st.text(), st.text(st.characters(exclude_characters='"', codec="utf-8")))
def test_json_is_found_whatever_surrounds_it(before, said, after):
    text = f"{before}\n```json\n{json.dumps({'said': said})}\n```{after}"
    assert find_json(text, Shape) == Shape(said=said)


def test_deep_or_endless_json_is_just_not_found():
    assert find_json('{"a":' * 100_000, Shape) is None


@given(st.text("ab", max_size=12), st.text("ab", max_size=12), CUTS, CUTS, st.sets(st.integers(0, 8)))
def test_what_a_client_is_sent_is_the_answer_or_ends_in_an_error(first, answer, cuts, recuts, lost):
    content, sent = Content(), ""
    attempts = [(1, piece) for piece in pieces_of(first, cuts)] + [(2, p) for p in pieces_of(answer, recuts)]
    try:
        for index, (attempt, (offset, text)) in enumerate(attempts):
            for _ in range(0 if index in lost else 1 + index % 2):
                sent += content.add(
                    Chunk(channel="content", writer="w", attempt=attempt, offset=offset, text=text)
                )
        sent += content.finish(answer)
    except Contradiction:
        assert not answer.startswith(sent)
        assert first.startswith(sent)
    else:
        assert sent == answer


PROSE = st.builds(lambda text, times: text * times, st.text(max_size=30), st.integers(0, 60))
TURNS = st.lists(
    st.builds(Turn, role=st.sampled_from(["system", "user", "assistant"]), content=PROSE), max_size=8
)


@given(TURNS, PROSE, st.integers(128, 1500))
def test_a_fitted_prompt_fits_and_says_what_it_lost(earlier, question, room):
    turns = [*earlier, Turn(role="user", content=question)]
    fitted = fit(turns, room)
    assert tokens_in(fitted.turns) <= room
    assert bool(fitted.notes) == (list(fitted.turns) != turns)
    assert fitted.turns[-1].content == question or fitted.caveat


@given(st.lists(PROSE, max_size=6), st.integers(0, 600))
def test_shared_room_is_never_exceeded(texts, room):
    assert sum(map(tokens, share_out(texts, room))) <= room


WORDS = [
    "what",
    "is",
    "Peru",
    "and",
    "also",
    "write",
    "it",
    "12",
    "3.5",
    "?",
    ".",
    ",",
    ";",
    "how",
    "tall",
    "-",
]


@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=30).map(" ".join) | st.text())
def test_splitting_a_message_drops_only_the_joints(message):
    def words(text):
        return [word for word in re.findall(r"[^\W\d]+|\d\.\d|-", text) if word not in ("and", "also")]

    assert Counter(words(" ".join(split(message)))) >= Counter(words(message))


@pytest.mark.parametrize(
    ("message", "parts"),
    [
        ("Who wrote Emma? What is 2^10?", ["Who wrote Emma?", "What is 2^10?"]),
        ("Name a red fruit and calculate 3.5 * 2.", ["Name a red fruit", "calculate 3.5 * 2."]),
        ("1. Define osmosis\n2. Solve 2x = 6", ["Define osmosis", "Solve 2x = 6"]),
        (
            "I have 3 cats. How old do cats get? Also, what is DNA?",
            ["I have 3 cats. How old do cats get?", "I have 3 cats. what is DNA?"],
        ),
        ("What is 7+7? What is 5+5? Use base 8.", ["What is 7+7? Use base 8.", "What is 5+5? Use base 8."]),
        ("Who wrote Emma and when did she die?", None),
        ("When and where was Mozart born?", None),
        ("What is 12 * 7? Explain your reasoning.", None),
        ("In binary, what is 1+1? What is 10+11?", ["In binary, what is 1+1?", "In binary, What is 10+11?"]),
        ("Translate these:\nWhere is the station?\nWhat is 2 + 2?", None),
        ("Is the sky blue? Why?", None),
        ('Translate "Who are you? Where is the station?" into French.', None),
        ("What is the difference between salt and pepper?", None),
    ],
)
def test_messages_are_split_where_a_reader_would(message, parts):
    assert split(message) == (parts or [message])


def test_figures_are_compared_by_value():
    assert numbers_in("1. It costs $1,200.50, not -3 or 5-7.") == numbers_in("1200.5; -3; 5; 7.0")
