"""Markdown from a model as HTML that can do nothing: no script, style, image or form survives."""

import html
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import nh3
import pygments
from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from moot_gateway.page import formulas

_OPEN_BLOCKS = 2
"""The last block can still join the one before it, as "2" does a list when it becomes "2. Next"."""
_CITATION = re.compile(r"\[([1-9][0-9]{0,2})\](?!\()")
_REMARK = re.compile(r"\[([A-Z].* .*[.!?])\]")
_SCHEMES = {"http", "https", "mailto"}
_COLOURS = HtmlFormatter(nowrap=True, classprefix="t-")

_CLEANER = nh3.Cleaner(
    tags={
        *("p", "br", "hr", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote", "ul", "ol", "li", "pre", "code"),
        *("em", "strong", "s", "a", "span", "button", "table", "thead", "tbody", "tr", "th", "td"),
        *formulas.TAGS,
    },
    attributes={
        **dict.fromkeys(formulas.TAGS, formulas.ATTRIBUTES),
        **{tag: {"class"} for tag in ("p", "span", "code")},
        **{tag: {"align"} for tag in ("th", "td")},
        "a": {"href"},
        "ol": {"start"},
        "button": {"data-source", "aria-label"},
    },
    set_tag_attribute_values={"a": {"target": "_blank"}},
    link_rel="noopener noreferrer nofollow",
    url_schemes=_SCHEMES,
)


class Rendered(NamedTuple):
    settled: str
    """The blocks that no further text can change."""
    lines: int
    """How many lines of the text they took. Those need not be sent again."""
    rest: str


def render(text: str, sources: int = 0, growing: bool = False) -> Rendered:
    env = {"sources": sources}
    tokens = _PARSER.parse(text, env)
    starts = [(at, t.map[0]) for at, t in enumerate(tokens) if t.level == 0 and t.map]
    cut, lines = starts[-_OPEN_BLOCKS] if growing and len(starts) > _OPEN_BLOCKS else (0, 0)
    settled, rest = (
        _CLEANER.clean(_PARSER.renderer.render(some, _PARSER.options, env))
        for some in (tokens[:cut], tokens[cut:])
    )
    return Rendered(settled, lines, rest)


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """A relative address would point into the gateway."""
        return ":" in url and url.partition(":")[0].lower() in _SCHEMES


def _highlight(code: str, language: str, _: str) -> str:
    try:
        return pygments.highlight(code, get_lexer_by_name(language, stripnl=False), _COLOURS)
    except ClassNotFound:
        return ""


def _citation(state: StateInline, silent: bool) -> bool:
    # A silent call is the search for the end of a link's label, in which brackets must be counted.
    found = None if silent or state.linkLevel else _CITATION.match(state.src, state.pos, state.posMax)
    if not found or int(found[1]) > state.env["sources"]:
        return False
    state.push("citation", "button", 0).content = found[1]
    state.pos = found.end()
    return True


def _cite(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    number = tokens[index].content
    return f'<button data-source="{number}" aria-label="Source {number}">{number}</button>'


def _image(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    """Loading it would tell its host whatever the model wrote into the address."""
    address, label = html.escape(str(tokens[index].attrs["src"])), html.escape(tokens[index].content)
    return f'<a href="{address}">Image: {label or address}</a>'


def _adjust_blocks(state: StateCore) -> None:
    """Cells are aligned without inline styles, and Moot's bracketed remarks are set apart."""
    for token, following in zip(state.tokens, state.tokens[1:], strict=False):
        if style := token.attrs.pop("style", None):
            token.attrs["align"] = str(style).removeprefix("text-align:")
        lone = token.type == "paragraph_open" and token.level == 0
        if lone and (remark := _REMARK.fullmatch(following.content)):
            token.attrs["class"], following.content = "remark", remark[1]


_PARSER = _Parser("js-default", {"breaks": True, "highlight": _highlight}).use(formulas.plugin)
_PARSER.core.ruler.after("block", "adjust_blocks", _adjust_blocks)
_PARSER.inline.ruler.before("link", "citation", _citation)
_PARSER.add_render_rule("citation", _cite)
_PARSER.add_render_rule("image", _image)
