import base64

import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given
from hypothesis import strategies as st

from moot_runtime.reading.formats import Document, Page, UnreadableFile
from moot_runtime.reading.html import read_html
from moot_runtime.reading.text import read_markdown, read_text
from tests.support.files import pdf, word
from tests.support.website import article

FRENCH = "Le château a été construit à côté de la rivière.\n\nL’entrée coûte 4 €."


def only(text, title=""):
    return Document(title, (Page(None, text),))


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((FRENCH, name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252")),
        ("El niño comió piñas en España.", "cp1252"),
        ("Zażółć gęślą jaźń, powiedział pan w Łodzi.", "cp1250"),
        ("Москва является столицей России и крупнейшим городом страны.", "cp1251"),
        ("東京は日本の首都であり、最大の都市です。", "shift_jis"),
    ],
)
def test_text_is_the_same_however_it_was_saved(text, encoding, ending):
    assert read_text(f"{text}  \n\n\n".replace("\n", ending).encode(encoding), None) == only(text)


def test_a_saved_terminal_log_is_text():
    assert read_text(b"\x1b[1;32mPump 4\x1b[0m is\0 running", None) == only("Pump 4 is running")


@pytest.mark.parametrize(
    ("source", "title", "text"),
    [
        ("# Pumps #\n\nOil them.", "Pumps", "# Pumps #\n\nOil them."),
        ("Pumps\n=====\n\nCare\n----\nOil them.", "Pumps", "# Pumps\n\n## Care\nOil them."),
        ('---\ntitle: "Pumps"\n---\n# Care', "Pumps", '---\ntitle: "Pumps"\n---\n# Care'),
        ("Oil them.\n\n# Later", "", "Oil them.\n\n# Later"),
        (f"![Plan](data:image/png;base64,{base64.b64encode(bytes(999)).decode()})", "", "![Plan]()"),
    ],
    ids=["marked", "underlined", "front matter", "no title", "embedded image"],
)
def test_markdown_has_a_title_and_headings(source, title, text):
    assert read_markdown(source.encode(), None) == only(text, title)


async def test_html_keeps_its_structure_and_drops_what_is_not_shown(reader):
    markup = """<?xml version="1.0" encoding="windows-1250"?><html><head><title>Łódź &amp; pumps</title>
    <style>p {}</style></head><body><script>go()</script><!-- draft --><h2>The <i>big</i> one</h2>
    <p>It moves 10<sup>6</sup>&nbsp;litres
    a d<b>ay</b>.<sup><a href="#note">[3]</a></sup><ul><li><p>Oil</p><li>Water</ul>
    <table><tr><th>Part<th>Price<tr><td>Valve<td>12</table><pre>a = 1\nb = 2</pre>"""
    text = "## The big one\n\nIt moves 10^6 litres a day.\n\n- Oil\n\n- Water\n\nPart | Price\nValve | 12"
    expected = only(f"{text}\n\n```\na = 1\nb = 2\n```", "Łódź & pumps")
    assert await reader.read(markup.encode("cp1250"), "html") == expected


@pytest.mark.parametrize("count", [1, 12])
async def test_a_web_page_loses_its_menus(reader, count):
    text = "\n\n".join(
        f"Pump {n} was built in 1874, and it has run on every day since." for n in range(count)
    )
    assert await reader.read(article("Pumps", text).encode(), "html", web=True) == only(
        f"# Pumps\n\n{text}", "Pumps"
    )


@given(
    st.lists(
        st.sampled_from(
            ["p", "div", "li", "h2", "table", "tr", "td", "caption", "b", "pre", "br", "sup"]
        ).flatmap(lambda tag: st.sampled_from([f"<{tag}>", f"</{tag}>"])),
        min_size=1,
        max_size=30,
    )
)
def test_no_word_is_lost_in_a_soup_of_tags(tags):
    markup = "".join(f"{tag}w{number}w" for number, tag in enumerate(tags))
    (page,) = read_html(markup.encode(), None, web=False).pages
    assert [page.text.count(f"w{number}w") for number in range(len(tags))] == [1] * len(tags)


@given(st.binary() | st.text().map(str.encode))
def test_any_bytes_give_storable_text_or_a_reason(data):
    try:
        (page,) = read_markdown(data, None).pages
    except UnreadableFile as error:
        assert "binary" in str(error) or "empty" in str(error)
    else:
        assert page.text.encode() and not {"\0", "\r"} & set(page.text)


@pytest.mark.parametrize(
    "layout",
    [{}, {"page_entries": "/Rotate 90"}, {"page_entries": "/Rotate 90", "start": "0 1 -1 0 50 50 Tm"}],
    ids=["upright", "shown sideways", "landscape"],
)
async def test_a_pdf_keeps_its_page_numbers(reader, layout):
    wrapped = (
        "The café by the pump is open on every day of the week, and\nthe pump is oiled there each morning."
    )
    data = pdf(f"Pumps\n{wrapped}", "", "Valves", title="Manual", **layout)
    assert await reader.read(data, "pdf") == Document(
        "Manual", (Page(1, f"Pumps\n\n{wrapped}"), Page(3, "Valves"))
    )


async def test_a_pdf_keeps_its_figures_and_mends_broken_words(reader):
    data = pdf("A well-known pump moves 1500 times 10^6", "the well-\nknown cen-\ntrifuge QX-\n4471")
    assert [page.text for page in (await reader.read(data, "pdf")).pages] == [
        *("A well-known pump moves 1500 times 10^6", "the well-known centrifuge QX-4471")
    ]


async def test_a_title_that_a_program_made_up_is_not_used(reader):
    assert (await reader.read(pdf("Hi", title="Microsoft Word - a.docx"), "pdf")).title == ""
    assert (await reader.read(word(lambda file: file.add_paragraph("Hi")), "word")).title == ""


async def test_word_is_read_in_order_with_tracked_changes_accepted(reader):
    def write(file):
        file.add_heading("Manual", 0)
        file.add_heading("Pumps", 2)
        price = file.add_paragraph("The price is ")._p
        price.append(parse_xml(f"<w:del {nsdecls('w')}><w:r><w:delText>10</w:delText></w:r></w:del>"))
        price.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>12</w:t></w:r></w:ins>"))
        for cell, text in zip(
            file.add_table(2, 2)._cells, ("Part", "Stock", "Valve", "3\nor 4"), strict=True
        ):
            cell.text = text
        file.add_paragraph("Oil 10", "List Bullet").add_run("6").font.superscript = True

    text = "# Manual\n\n## Pumps\n\nThe price is 12\n\nPart | Stock\nValve | 3 or 4\n\n- Oil 10^6"
    assert await reader.read(word(write), "word") == only(text, "Manual")
