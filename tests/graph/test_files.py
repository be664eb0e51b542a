"""Fact files, and facts taken from documents."""

import json
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from moot_runtime.graph.extraction import extract_facts
from moot_runtime.graph.facts import Fact
from moot_runtime.graph.files import json_line, read_facts
from moot_runtime.models.seam import Reply
from moot_runtime.reading.tables import BadTable

FACTS = [Fact("Malmö", "located_in", "Sweden"), Fact("C++", "influenced_by", "C")]
ROWS = "Malmö,located_in,Sweden\nC++,influenced_by,C\n"


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.csv", ROWS.encode()),
        ("a.csv", f"subject,relation,object\n{ROWS}".replace(",", ";").encode("cp1252")),
        ("a.csv", f"My facts,,\n\nSubject,Predicate,Object\n,,\n{ROWS}".replace("\n", "\r\n").encode()),
        ("a.csv", ROWS.replace("Sweden", "\x1b[32mSweden\x1b[0m").encode()),
        ("a.tsv", ROWS.replace(",", "\t").encode("utf-16")),
        ("a.csv", "to,note,from,type\nSweden,x,Malmö,located_in\nC,y,C++,influenced_by".encode("utf-8-sig")),
        ("a.jsonl", "".join(map(json_line, FACTS)).encode()),
        ("a.jsonl", json.dumps([fact[:3] for fact in FACTS]).encode()),
    ],
)
def test_files_as_people_save_them(name, data):
    assert read_facts(data, name) == FACTS


@pytest.mark.parametrize(
    ("name", "text", "says"),
    [
        ("a.csv", "", "holds no facts"),
        ("a.csv", f"{ROWS}Oslo,located_in,\n", "line 3: the object is missing"),
        ("a.csv", "name,city,age\nAda,London,36\n", "may not be a file of facts"),
        ("a.jsonl", '{"subject": "a", "relation": "b", "object": ["c", "d"]}', "Write a fact for each"),
        ("a.jsonl", '{"question": "a"}', 'expected an object with "subject"'),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(name, text, says):
    with pytest.raises(BadTable, match=says):
        read_facts(text.encode(), name)


_NAMES = st.text(
    st.characters(categories=["Lu", "Ll", "Nd", "P"], max_codepoint=0x17F), min_size=1, max_size=8
)


@given(st.lists(st.builds(Fact, _NAMES, _NAMES, _NAMES, _NAMES, st.integers(1, 99)), min_size=1, max_size=4))
def test_an_export_loads_back(facts):
    facts = [fact._replace(source="") for fact in facts]
    assert read_facts("".join(map(json_line, facts)).encode(), "facts.jsonl") == facts


async def test_only_what_the_sentence_bears_out_is_extracted():
    proposed = [
        ("Saab", "was founded in", "Linköping"),
        ("Linköping", "founded in", "Saab"),
        ("Saab", "owns", "Linköping"),
        ("Saab", "founded in", "Stockholm"),
    ]
    asked = []

    async def complete(prompt, until):
        asked.append(prompt.turns[-1].content)
        return Reply(json.dumps({"facts": [dict(zip(Fact._fields, f, strict=False)) for f in proposed]}))

    stated = "In 1937, Saab was founded in Linköping."
    facts = await extract_facts(SimpleNamespace(complete=complete), [(f"{stated} It was not in Oslo.", 4)])
    assert facts == [Fact("Saab", "founded in", "Linköping", stated, 4)]
    assert asked == [stated]
