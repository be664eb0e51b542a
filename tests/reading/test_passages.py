import pytest
from hypothesis import given
from hypothesis import strategies as st

from moot_runtime.reading.passages import LENGTH, passages, sentences

PIECES = ["word", "Dr.", "842 m.", "Orm", "J.", "1.", "ends.", "Why?", "。", "|", "-", "x" * 950]
GAPS = [" ", " ", " ", "\n", "\n\n", "\r\n", "\n```\n", ""]
prose = st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from(GAPS)), max_size=300).map(
    lambda pairs: "".join(map("".join, pairs))
)
headed = st.lists(prose | st.sampled_from(["\n# One\n", "\n## Two\n", f"\n### {'long ' * 38}\n"])).map(
    "".join
)


def ink(text):
    return "".join(text.split())


@pytest.mark.parametrize(
    "marked",
    [
        "Its height is 842 m.¦Orm was first climbed in 1911.",
        "It took 20 ms.¦Redis was slower.",
        "The wall is 12 ft.¦Builders added more.",
        "It boils at 78 °C.¦Water needs more.",
        "The limit is 50 km/h.¦Buses are exempt.",
        "It runs on 230 V.¦Older ones do not.",
        "In 1999 J. R. Smith met Dr. Lee at St. Mary's.¦They married.",
        "Ann Lee (b. 1900 d. 1950) wrote it c. 1930.¦Few read it.",
        "See Lee 1999 p. 12 and Fig. 3.¦Both agree.",
        "It was Brazil 2 vs. Spain 1.¦Fans left at 5 p.m. Monday.",
        "He moved to the U.S.¦The U.S. Army took him.",
        "It cost $3.50, i.e. Too Much.¦Did it sell?¦No!",
        'She said "Stop."¦He did.[3]¦Nobody knows why.',
        "東京は首都です。¦大阪は違います。",
    ],
)
def test_sentences_end_where_a_reader_would_end_them(marked):
    assert sentences(marked.replace("¦", " ")) == marked.split("¦")


def test_headings_items_and_rows_stand_alone_and_wrapped_lines_are_joined():
    text = "# Tools\nThey are kept\nin the shed.\n- a saw\n2. An axe\nsaw | 3. Blunt\nThat is all"
    assert sentences(text) == [
        *("# Tools", "They are kept in the shed.", "- a saw", "2. An axe", "saw | 3. Blunt", "That is all")
    ]


def test_each_passage_has_its_heading_and_whole_sentences():
    cut = passages(f"# Guide\n## Pumps\n{'The pump needs oil every week. ' * 70}\n## Valves\nKeep them shut.")
    assert len(cut) == 4
    assert all(each.startswith("# Guide\n## Pumps\n\nThe pump") and each[-5:] == "week." for each in cut[:3])
    assert cut[3] == "## Valves\n\nKeep them shut."


def test_a_title_stays_with_the_long_paragraph_under_it():
    assert passages(f"Pumps\n\n{'They need oil. ' * 70}")[0].startswith("Pumps\n\nThey need oil.")


def test_a_comment_in_code_is_not_a_heading():
    text = "# Setup\n\n```\n# as root\nmake\n```"
    assert passages(text) == [text]


@given(headed | st.text())
def test_sentences_lose_and_add_nothing(text):
    found = sentences(text)
    assert ink("".join(found)) == ink(text)
    assert all(each and "\n" not in each for each in found)


@given(prose | st.text(st.characters(exclude_characters="#")))
def test_passages_lose_and_add_nothing(text):
    assert ink("".join(passages(text))) == ink(text)


@given(headed)
def test_passages_fit_and_only_repeat_headings(text):
    cut = passages(text)
    assert all(0 < len(each) <= LENGTH for each in cut)
    remaining = iter(ink("".join(cut)))
    assert all(character in remaining for character in ink(text))
