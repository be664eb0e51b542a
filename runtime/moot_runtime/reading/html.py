"""HTML: all of a user's own file, or the main text of a web page."""

import re
from collections.abc import Iterator
from typing import Any

import lxml.html  # type: ignore[import-untyped]

from moot_runtime.reading.formats import Document
from moot_runtime.reading.text import decode, document, one_line, table

_HEADINGS = {f"h{level}": "#" * level for level in range(1, 7)}
_UNSEEN = {"title", "script", "style", "template", "noscript", "svg", "iframe", "annotation", "datalist"}
_BLOCKS = {
    *("address", "article", "aside", "blockquote", "body", "caption", "details", "div", "dl", "fieldset"),
    *("figcaption", "figure", "footer", "form", "header", "hr", "main", "nav", "ol", "p", "section"),
    *("summary", "table", "td", "th", "tr", "ul"),
}
_LINES = {"br": "\n", "li": "\n- ", "dt": "\n", "dd": "\n", "option": "\n"}
# Wikipedia's "[3]" would pass for a citation of Moot's own.
_FOOTNOTE_MARKS = (
    "//sup[string-length(normalize-space()) < 12]"
    "[a[starts-with(@href, '#')] or parent::a[starts-with(@href, '#')][not(text())]]"
)
_FURNITURE = "//body//*[self::nav or self::footer or @role='navigation'][not(.//main or .//article)]"
_SHORT_PAGE = 500
"""Characters. On a page with less, trafilatura finds no main text and runs everything into one line."""


def read_html(data: bytes, charset: str | None, web: bool) -> Document:
    tree = _parse(decode(data, charset))
    for dropped in tree.xpath(f"{_FOOTNOTE_MARKS} | {_FURNITURE}" if web else _FOOTNOTE_MARKS):
        dropped.drop_tree()
    for raised in tree.iter("sup"):
        if raised.text_content().lstrip("-−").isdigit():
            raised.text = f"^{raised.text or ''}"  # 10<sup>6</sup> is not 106.
    title = tree.findtext("head/title") or ""
    text = _text(tree)
    return document(title, [(None, (web and len(text) > _SHORT_PAGE and _main_text(tree)) or text)])


def _parse(markup: str) -> Any:
    # As bytes, because lxml refuses a string that declares an encoding, as XHTML does.
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    return lxml.html.document_fromstring(markup.encode(errors="replace") + b"<p>", parser)


def _main_text(tree: Any) -> str:
    import trafilatura

    main = trafilatura.extract(tree, output_format="html", include_comments=False, include_formatting=False)
    return _text(_parse(main)) if main else ""


def _text(element: Any) -> str:
    text = "".join(_inside(element))
    # An item that holds a paragraph would leave its dash on a line of its own.
    return re.sub(r"(?m)^-\n+(?=[^-\n])", "- ", "\n".join(map(one_line, text.split("\n")))).strip()


def _inside(element: Any) -> Iterator[str]:
    yield re.sub(r"\s+", " ", element.text or "")
    for child in element:
        yield from _pieces(child)
        yield re.sub(r"\s+", " ", child.tail or "")


def _pieces(element: Any) -> Iterator[str]:
    tag = element.tag
    if tag in _UNSEEN:
        return
    if tag in _HEADINGS:
        heading = one_line(_text(element))
        yield f"\n\n{_HEADINGS[tag]} {heading}\n\n" if heading else "\n\n"
    elif tag == "pre":
        yield f"\n\n```\n{element.text_content().strip()}\n```\n\n"
    elif tag == "table" and (rows := _data_rows(element)):
        yield f"\n\n{table(map(_text, row) for row in rows)}\n\n"
    else:
        edge = "\n\n" if tag in _BLOCKS else ""
        yield _LINES.get(tag, edge)
        yield from _inside(element)
        yield edge


def _data_rows(element: Any) -> list[Any]:
    """No rows for a table that lays out a page: its cells are read as ordinary text."""
    if element.xpath(".//table | .//h1 | .//h2 | .//h3"):
        return []
    rows = [row.xpath("td | th") for row in element.iter("tr")]
    rows = [element.findall("caption"), *rows]
    held = sum(len("".join(cell.text_content().split())) for row in rows for cell in row)
    return rows if held == len("".join(element.text_content().split())) else []
