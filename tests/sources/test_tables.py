"""Files of rows: which are facts, which are tables to search, and what a row then says."""

import pytest

from moot_runtime.errors import MootError
from moot_runtime.reading.passages import passages
from moot_runtime.sources import tabular

TABLE = "Item,Price,Shelf\nHinge,4.50,A1\nCafé sign,12.00,B7\n"
ROWS = ["Item: Hinge | Price: 4.50 | Shelf: A1", "Item: Café sign | Price: 12.00 | Shelf: B7"]


def read(text, encoding="utf-8"):
    facts, document = tabular.read(text.encode(encoding), "a.csv")
    return [fact[:3] for fact in facts], [page.text for page in document.pages] if document else []


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (TABLE, "utf-8-sig"),
        (TABLE.replace(",", ";").replace("\n", "\r\n"), "cp1252"),
        (TABLE.replace(",", "\t"), "utf-16"),
        ("sep=;\n" + TABLE.replace(",", ";"), "utf-8"),
        (TABLE.replace("\n", ",,\n,,,,\n"), "utf-8"),
        (TABLE.replace("A1\n", "A1\nItem,Price,Shelf\n"), "utf-8"),
    ],
)
def test_a_table_as_people_save_it(text, encoding):
    assert read(text, encoding) == ([], ROWS)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (
            f"Prices,,\nExported,2024-05-01,\n{TABLE}No VAT,,\n",
            ["Prices\nExported | 2024-05-01", *ROWS, "No VAT"],
        ),
        (
            "Item;Price\nHinge;4,50\nNail, flat;0,05\n",
            ["Item: Hinge | Price: 4,50", "Item: Nail, flat | Price: 0,05"],
        ),
        ("Item,Price,Stock\n,EUR,-\nHinge,4.50,8\n", ["Item: Hinge | Price (EUR): 4.50 | Stock: 8"]),
        ("Name,Tel,Tel,Note\nAnn,1,2,\n", ["Name: Ann | Tel: 1 | Tel: 2"]),
        ('Name,Note\nAnn,"Two\nlines, 5"" long"\n', ['Name: Ann | Note: Two lines, 5" long']),
        ("Region,2023,2024\nNorth,12,15\n", ["Region: North | 2023: 12 | 2024: 15"]),
        (",Name,Town\n0,Ann,Oslo\n", ["0 | Name: Ann | Town: Oslo"]),
        ("Guest\nAnn\nBo\n", ["Guest: Ann", "Guest: Bo"]),
        ("Hinge,4.50,A1\nNail,0.05,B7\n", ["Hinge | 4.50 | A1", "Nail | 0.05 | B7"]),
        (
            "sku,status,qty\nA,sold,1\nB,new,2\n",
            ["sku: A | status: sold | qty: 1", "sku: B | status: new | qty: 2"],
        ),
        ("item,category,price\nsaw,tools,9\n", ["item: saw | category: tools | price: 9"]),
        ("task,status,who\nA,signed_in,Bo\n", ["task: A | status: signed_in | who: Bo"]),
        ("Who,Type,Start,End\nAnn,Sick,May,\n", ["Who: Ann | Type: Sick | Start: May"]),
    ],
)
def test_what_a_row_says(text, rows):
    assert read(text) == ([], rows)


def test_each_passage_of_a_long_row_says_whose_it_is():
    _, [row] = read(f"Name,Notes\nAnn,{'She rows. ' * 200}\n")
    assert [passage.partition("\n")[0] for passage in passages(row)] == ["# Name: Ann"] * 3


@pytest.mark.parametrize(
    "header", ["", "subject,relation,object\n", "from,type,to\n", "from,type,to,note\n", "s,rel,o,note\n"]
)
def test_facts_stay_facts(header):
    assert read(f"{header}Ann,works_at,Acme\n") == ([("Ann", "works_at", "Acme")], [])


def test_edges_with_more_columns_are_also_searched():
    assert read("From,To,Type,Fare\nOslo,Bergen,train,90\n") == (
        [("Oslo", "train", "Bergen")],
        ["From: Oslo | To: Bergen | Type: train | Fare: 90"],
    )


def test_a_row_of_single_letters_is_no_header_of_facts():
    facts, rows = read("Name,Mon,Tue,Wed\nBo,T,T,H\nAnn,H,R,T\n")
    assert (facts, rows[-1]) == ([], "Name: Ann | Mon: H | Tue: R | Wed: T")


def test_facts_with_no_header_may_begin_in_lower_case():
    facts, rows = read("ann,works_at,acme\nBo,lives_in,Oslo\nCy,lives_in,Bergen\n")
    assert (len(facts), rows) == (3, [])


def test_edges_too_many_for_a_table_are_still_facts(monkeypatch):
    monkeypatch.setattr("moot_runtime.reading.rows.MOST_ROWS", 1)
    facts, rows = read("From,To,Type,Fare\nOslo,Bergen,train,90\nOslo,Bodø,ship,70\n")
    assert (len(facts), rows) == (2, [])


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("", "it is empty"),
        ("subject,relaton,object\nAnn,knows,Bo\n", "line 1 .* but no 'relation'"),
        ("person,verb,thing\nAnn,works_at,Acme\nBo,lives in,Oslo\n", "holds relations, but is called 'verb'"),
        ("Ann,Manager,Bo\nCy,Manager,Di\n", "three columns and no header"),
        ("subject,relation,object\nAnn,knows,\n", "line 2: the object is missing"),
        ("from,to,type,since\nAnn,Bo,knows,2020\nCy,,knows,2021\n", "line 3: .* rename the column 'type'"),
        ("Item,Price\nHinge,4,50\nNail,0,05\n", "line 2: 3 fields under 2 columns"),
    ],
)
def test_a_doubtful_or_broken_file_is_refused_with_its_cause(text, says):
    with pytest.raises(MootError, match=says):
        read(text)
