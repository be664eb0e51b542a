"""Reading files as people save them, and sampling their rows."""

import csv
import io
import json
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from moot.evaluation.errors import BadFile
from moot.evaluation.questions import Layout, read_rows, sample
from moot.evaluation.scoring.expected import quantity

seeded = settings(derandomize=True, deadline=None, max_examples=100, database=None)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("questions")

    def read(name, content, **layout):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_rows(folder / name, Layout(**layout))

    return read


def pairs(rows):
    return [(row.question, *(answer.text for answer in row.expected.answers)) for row in rows]


ONE, TWO = '{"question": "Who, then?", "answer": "Zoë"}', '{"Question": "How many?", "ANSWER": 12}'


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", f"{ONE}\n{TWO}\n"),
        ("a.jsonl", f"\ufeff# my set\r\n{ONE},\r\n\r\n{TWO}"),
        ("a.txt", f"```json\n[{ONE},\n{TWO}]\n```\n"),
        ("a.json", json.dumps([json.loads(ONE), json.loads(TWO)], indent=2)),
        ("a.csv", 'question,answer\n"Who, then?",Zoë\nHow many?,12'),
        (
            "a.csv",
            '\ufeffMy quiz,,\r\n,,\r\n Question , Answer,\r\n"Who, then?", Zoë,\r\n,,\r\nHow many?,12,\r\n',
        ),
        ("a.csv", "sep=;\rExpected Answer;Prompt\rZoë;Who, then?\r12;How many?\r"),
        ("a.csv", 'id,q,a\n1,"Who, then?",Zoë\n2,How many?,12\nTotal,,12\n'),
        ("a.csv", 'q,a\n"Who, then?",Zoë\nHow many?,12\nGrand total:,12\n'),
        ("a.csv", 'q,a\n"Who, then?",Zoë\nq,a\nHow many?,12\n'),
        ("a.tsv", "question\tanswer\nWho, then?\tZoë\nHow many?\t12\n"),
    ],
)
def test_one_set_saved_in_many_ways(read, name, content):
    assert pairs(read(name, content)) == [("Who, then?", "Zoë"), ("How many?", "12")]


def test_tsv_may_open_a_field_with_a_quotation(read):
    assert read("a.tsv", 'question\tanswer\n"Emma" is by whom?\tAusten\n')[0].question == '"Emma" is by whom?'


def test_json_numbers_keep_their_digits_and_falsy_answers_count(read):
    lines = [
        f'{{"question": "Q", "answer": {answer}}}' for answer in ("0.12345678901234567891", "0", "false")
    ]
    assert [pair[1] for pair in pairs(read("a.jsonl", "\n".join(lines)))] == [
        "0.12345678901234567891",
        "0",
        "False",
    ]


@pytest.mark.parametrize("cell", ["UK | Britain", '"[""UK"", ""Britain""]"', "\"['UK', 'Britain']\""])
def test_a_cell_may_hold_several_acceptable_answers(read, cell):
    assert pairs(read("a.csv", f"question,answers\nWhere?,{cell}")) == [("Where?", "UK", "Britain")]


def test_a_list_under_answer_is_one_answer_and_a_row_may_name_its_kind(read):
    rows = read(
        "a.json", '[{"q": "Q", "answer": ["a", "b"]}, {"q": "Q", "answer": "1, 2", "score_as": "list"}]'
    )
    assert [[answer.kind for answer in row.expected.answers] for row in rows] == [["set"], ["list"]]


def test_the_user_settles_what_is_ambiguous(read):
    content = "Frage;Antwort\nA;1.234,5\nB;1,234\nC;01.02.2030\n"
    rows = read(
        "a.csv", content, question_column="Frage", answer_column="Antwort", decimal="comma", dates="dmy"
    )
    assert [quantity(pair[1]).value for pair in pairs(rows)[:2]] == [Fraction("1234.5"), Fraction("1.234")]
    assert pairs(rows)[2] == ("C", "2030-02-01")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "holds no questions"),
        ("a.csv", "question,answer\n", "holds no questions"),
        ("a.csv", "What is 1 + 1?,2\n", "no header line"),
        ("a.csv", "question,answer,answer\nQ,1,2\n", "two columns"),
        ("a.csv", "question,answer\nQ,1\nWho, then?,Zoë\n", "line 3: 3 fields under 2 columns"),
        ("a.csv", 'question,answer\n"Q,1\nR,2\n', "line 2: not valid CSV"),
        ("a.csv", "question,answer\nQ,\n", "line 2: no answer"),
        ("a.csv", "question;answer\nQ;1,234\n", "line 2: .*--decimal"),
        ("a.csv", "question,answer\nQ,1/2/30\n", "no century"),
        ("a.csv", "question,answer\nQ,Zoë\n".encode("cp1252"), "not UTF-8"),
        ("a.csv", "question,answer\nQ,1\n".encode("utf-16"), "not UTF-8"),
        ("a.jsonl", f"{ONE}\n\n{{oops}}", "line 3: not valid JSON"),
        ("a.jsonl", f'{ONE}\n{{"text": "Q", "answer": 1}}', "line 2: no question .*--question-column"),
        ("a.jsonl", '{"question": "Q", "answer": {"x": 1}}', "must hold text or a number"),
        ("a.jsonl", '{"question": "\\ud800", "answer": 1}', "surrogate"),
        ("a.json", "[1]", "item 1: expected an object"),
        pytest.param("a.json", "[" * 100_000, "nested too deeply", id="nesting"),
    ],
)
def test_a_bad_file_is_refused_with_its_place_and_cause(read, name, content, message):
    with pytest.raises(BadFile, match=message):
        read(name, content)


@seeded
@given(
    st.lists(st.text(" ,;|\t\"'aé\n", max_size=12).map("Q{}?".format), min_size=1, max_size=4),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_whatever_a_csv_writer_wrote_is_read_back(read, questions, delimiter, quoting):
    written = io.StringIO()
    writer = csv.writer(written, delimiter=delimiter, quoting=quoting)
    writer.writerows([("question", "answer"), *((question, "7") for question in questions)])
    rows = read("a.csv", written.getvalue())
    assert [row.question.split() for row in rows] == [question.split() for question in questions]


@seeded
@given(
    st.sampled_from(["", "question,answers\nQ,", '{"question": "Q", "answer": ']),
    st.lists(st.sampled_from([*'[]{}",:|;\n\\1/.-é\0', "null", "true", "'", "1e999"]) | st.text(max_size=3)),
)
def test_any_file_is_read_or_refused(read, opening, pieces):
    try:
        rows = read("a.txt", opening + "".join(pieces))
    except BadFile as error:
        assert "a.txt" in str(error)
    else:
        assert all(row.question and row.expected.answers for row in rows)


def test_a_smaller_sample_is_a_prefix_whatever_the_order_of_the_file(read):
    rows = read("a.csv", "question,answer\n" + "".join(f"Q{n},{n}\n" for n in range(50)))
    assert sample(rows, 5, seed=1) == sample(rows[::-1], 20, seed=1)[:5] != sample(rows, 5, seed=2)
    assert len(sample(rows, 99, seed=1)) == len(sample(rows, None, seed=1)) == 50
