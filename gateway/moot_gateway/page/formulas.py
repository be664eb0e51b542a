"""TeX between `$`, `$$`, `\\(` or `\\[`, as MathML, which browsers typeset themselves."""

import html
import re
from collections.abc import Sequence
from typing import Any
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

TAGS = {
    *("math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mstyle", "mpadded", "mphantom", "menclose"),
    *("mfrac", "msqrt", "mroot", "msub", "msup", "msubsup", "munder", "mover", "munderover"),
    *("mtable", "mtr", "mtd"),
}
ATTRIBUTES = {
    *("display", "displaystyle", "scriptlevel", "mathvariant", "width", "linethickness", "columnalign"),
    *("stretchy", "fence", "form", "accent", "movablelimits", "minsize", "maxsize", "notation"),
}

_BRACKETED = re.compile(r"\\\((.{1,2000}?)\\\)|\\\[(.{1,4000}?)\\\]", re.DOTALL)
# In Markdown, \[ and \] are also how plain brackets are escaped.
_LIKE_TEX = re.compile(r"^\s|[=^]|\\[A-Za-z]")
_PRODUCT = re.compile(r"(?<=[A-Za-z0-9)])(?:\*(?=[A-Za-z0-9(])|\*\*(?=[0-9]))")


def plugin(parser: MarkdownIt) -> None:
    # Without spaces or digits beside the signs, "$5 and $10" is not a formula.
    dollarmath_plugin(
        parser,
        allow_labels=False,
        allow_space=False,
        allow_digits=False,
        allow_blank_lines=False,
        double_inline=True,
    )
    parser.inline.ruler.before("escape", "math_bracketed", _bracketed)
    parser.inline.ruler.before("emphasis", "product", _product)
    for name in ("math_inline", "math_inline_double", "math_block"):
        parser.add_render_rule(name, _typeset)


def _bracketed(state: StateInline, silent: bool) -> bool:
    found = _BRACKETED.match(state.src, state.pos, state.posMax)
    if not found or (found[2] and not _LIKE_TEX.search(found[2])):
        return False
    if not silent:
        state.push("math_inline" if found[1] else "math_inline_double", "math", 0).content = (
            found[1] or found[2]
        )
    state.pos = found.end()
    return True


def _product(state: StateInline, silent: bool) -> bool:
    """The stars of 2*x*y and x**2 + y**2 would otherwise vanish into emphasis."""
    if not (found := _PRODUCT.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.pending += found[0]
    state.pos = found.end()
    return True


def _typeset(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    tex, inline = tokens[index].content.strip(), tokens[index].type == "math_inline"
    try:
        formula = convert_to_element(tex, display="inline" if inline else "block")
    except Exception:  # noqa: BLE001 - its errors have no common base, and bad TeX also raises built-in ones
        return f"<code>{html.escape(tex)}</code>"
    # It writes symbols as character references. Its own serialiser then unescapes every < as well.
    for element in formula.iter():
        element.text = html.unescape(element.text or "")
    return tostring(formula, encoding="unicode", short_empty_elements=False)
