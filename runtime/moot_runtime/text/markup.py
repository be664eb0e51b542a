"""Keeps text from pages and files inert inside a Markdown answer."""

import re
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_CODE = re.compile(r"(^[ \t]*```.*?^[ \t]*```$|`[^`\n]+`)", re.DOTALL | re.MULTILINE)
# What renderers turn into a link even with no markup around it.
_ADDRESS = re.compile(
    r"((?<![\w+.-])(?:[a-z][\w+.-]{0,20}://|www\.|[\w+.-]{1,64}@[\w-]+\.)[^\s`<>\[\]]*[\w/=#])", re.IGNORECASE
)
_LINK = re.compile(r"(!?)\[([^\[\]]{0,500})\]\([^()\s]{0,2000}(?: \"[^\"]{0,200}\")?\)")
_FOOTNOTE = re.compile(r"(?<![\w\]])(?:\[\d{1,3}(?: ?, ?\d{1,3}){0,20}\]){1,20}")
_OPENER = re.compile(r"(?<!\\)\\*(<(?=[a-zA-Z/!?])|(?<=\])[(:])")
_SPECIAL = re.compile(r"[\\`*_\[\]<>|~$]|&(?=#?\w+;)")
_ACTIVE = {"link_open", "image", "html_inline", "html_block"}


def outside_code(text: str, change: Callable[[str], str]) -> str:
    pieces = _CODE.split(text)
    pieces[::2] = map(change, pieces[::2])
    return "".join(pieces)


def code(text: str) -> str:
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    pad = " " * (len(fence) > 1)
    return f"{fence}{pad}{' '.join(text.split())}{pad}{fence}"


def escaped(text: str) -> str:
    """One line that shows as it is written."""
    pieces = _ADDRESS.split(" ".join(text.split()))
    pieces[::2] = (_SPECIAL.sub(r"\\\g<0>", piece) for piece in pieces[::2])
    pieces[1::2] = map(code, pieces[1::2])
    return "".join(pieces)


def inert(text: str) -> str:
    """Keeps emphasis, lists and code, but no link, image or HTML. An address is shown as code."""
    result = outside_code(text, _inert_prose)
    # Where code begins and ends is easy to misjudge, so a real parser has the last word.
    return _inert_prose(text.replace("`", "'").replace("~~~", "")) if is_active(result) else result


def plain(text: str) -> str:
    """Source text without its links, images and footnote marks, which would pass for Moot's citations."""
    return _FOOTNOTE.sub("", _LINK.sub(lambda link: "" if link[1] else link[2], text))


def is_active(text: str) -> bool:
    tokens = _parser().parse(text)
    inner = [child for token in tokens for child in token.children or ()]
    return any(t.type in _ACTIVE or (t.type == "text" and _ADDRESS.search(t.content)) for t in tokens + inner)


def _inert_prose(prose: str) -> str:
    def label(link: re.Match[str]) -> str:
        return "" if link[1] else f"[{link[2]}]" if link[2].isdigit() else link[2]

    pieces = _ADDRESS.split(_LINK.sub(label, prose))
    pieces[::2] = (_OPENER.sub(r"\\\1", piece).rstrip("\\") for piece in pieces[::2])
    pieces[1::2] = map(code, pieces[1::2])
    return "".join(pieces)


@cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable("table")
