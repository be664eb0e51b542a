"""Markup, citations and claims."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from moot_contracts.values import Source
from moot_runtime.text.citations import Bibliography, cited, shifted
from moot_runtime.text.claims import attributed, claims_in
from moot_runtime.text.markup import escaped, inert, is_active, plain
from moot_runtime.text.words import names
from moot_services.critic import by_code, figures

PIECES = [
    *'![]()<>`\\:\n *~|&"',
    *["```", "\n\n", "    ", "[1]", "[2, 3]", "](", "]: ", "a", "img src=x", "http://e.test/p", "www.e.test"],
    *["me@e.test", "<a", "<!--", "~~~", "&lt;", ". ", "The "],
]
markdown = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)
RIVER = Source(kind="document", title="Aln", file="a.txt", text="The Aln is 40 km long. It is not navigable.")
TOWN = Source(kind="document", title="Orm", file="b.txt", text="Orm was founded in 1204 by monks.")


@given(markdown)
def test_no_text_keeps_a_link_an_image_or_html(text):
    for safe in (inert(text), escaped(text)):
        page = MarkdownIt("commonmark").render(safe)
        assert not is_active(safe)
        assert "<a " not in page
        assert "<img" not in page


@given(markdown, markdown)
def test_a_source_is_listed_with_one_link_whatever_its_title_and_address(title, path):
    bibliography = Bibliography([Source(kind="web", title=title, url=f"https://good.test/{path}")])
    bibliography.cite("So [1].")
    page = MarkdownIt("commonmark").render(bibliography.listed())
    assert page.count("<a ") == page.count('<a href="https://good.test/') == 1
    assert "<img" not in page


@given(markdown)
def test_a_text_cites_only_sources_that_exist(text):
    assert set(cited(Bibliography([RIVER]).cite(attributed(text, {1: RIVER})))) <= {1}
    assert set(cited(shifted(text, 10, 2))) <= {11, 12}


def test_code_and_emphasis_pass_unchanged():
    text = "Use **bold** and `a[1](<b>)`:\n\n```html\n<a href='http://e.test'>x[2]</a>\n```"
    assert (inert(text), cited(text)) == (text, [])


def test_a_pages_own_footnotes_are_not_taken_for_citations():
    assert plain("It opened in 1998.[12][13] See [the map](http://e.test) and a[0].") == (
        "It opened in 1998. See the map and a[0]."
    )


@pytest.mark.parametrize(
    ("draft", "expected"),
    [
        ("Orm was founded in 1204.", "Orm was founded in 1204 [2]."),
        ("Founded in 1204. [1] The Aln is 40 km long.", "Founded in 1204 [2]. The Aln is 40 km long [1]."),
        ("The Aln is 40 km long. The Aln is 40 km long.", "The Aln is 40 km long [1]."),
        ("- 40 km [9]", "- 40 km [1]"),
        ("Monks founded Orm by the 40 km long Aln.", "Monks founded Orm by the 40 km long Aln [1][2]."),
        ("## Facts\n\nHere they are:\n\nCats sleep.", "## Facts\n\nHere they are:\n\nCats sleep."),
        ("The sources do not say how long the Aln is.", "The sources do not say how long the Aln is."),
    ],
)  # fmt: skip
def test_code_cites_what_backs_each_statement(draft, expected):
    assert attributed(draft, {1: RIVER, 2: TOWN}) == expected


def test_headings_code_and_table_heads_are_not_claims():
    text = "# Title\n\nOne. Two!\n\n```\nx = 1\n```\n\n| a | b |\n|---|---|\n| 1 | 2 |"
    assert claims_in(text) == ["One.", "Two!", "| 1 | 2 |"]


def test_names_are_runs_of_capitals():
    text = "Did Ada Lovelace's tutor visit the Bank of England or J. M. Barrie? Cats did."
    assert names(text, opening=False) == ["Ada Lovelace", "Bank of England", "J. M. Barrie"]


@pytest.mark.parametrize(
    ("claim", "wrong"),
    [
        ("So 17 × 23 = 381 melons.", True),
        ("So 17 × 23 = 391 melons.", False),
        ("That is 10 / 3 = 3.33 each.", False),
        ("That is 30 / 120 = 25%.", False),
        ("It takes 2 hours + 30 minutes = 150 minutes.", False),
        ("And 1 / 0 = 5.", False),
    ],
)
def test_stated_arithmetic_is_recomputed(claim, wrong):
    assert bool(by_code.wrong_arithmetic(claim)) == wrong


def test_figures_and_names_are_found_however_they_are_written():
    known = "The United States sent three ships and 1,200.50 tons to Pakistan."
    assert figures.absent("It sent 3 ships and 1200.5 tons, not 7.", known) == [7]
    assert by_code.absent_names("The US helped a Pakistani port.", known) == []


@pytest.mark.parametrize(
    ("known", "absent"),
    [
        ("Notes by Lovelace appeared in May 1843.", []),
        ("Notes by Ralph Lovelace appeared in May 1843.", ["Ada Lovelace"]),
        ("Notes by Ada Lovelace appeared in June 1843.", ["May 1843"]),
    ],
)
def test_a_surname_backs_a_full_name_but_another_name_or_month_does_not(known, absent):
    assert by_code.absent_names("Ada Lovelace published in May 1843.", known) == absent


def test_a_fragment_of_a_denial_is_no_quotation():
    assert by_code.quoted("40 km", [RIVER])
    assert not by_code.quoted("navigable", [RIVER])
