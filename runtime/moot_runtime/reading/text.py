"""Plain text and Markdown, and the tidying that the text of every format gets."""

import contextlib
import re
from collections.abc import Iterable

from moot_runtime.reading.formats import Document, Page, UnreadableFile

_AS_BROWSERS_READ = dict.fromkeys(("iso-8859-1", "latin1", "us-ascii"), "cp1252")
_SNIFFED = 4 * 2**20
_LINE_END = re.compile(r"\r\n?|[\v\f\x85\u2028\u2029]")
_COLOUR = r"\x1b\[[0-9;]*[mK]"
_INVISIBLE = re.compile(f"{_COLOUR}|[\x00-\x08\x0e-\x1f\x7f\xad\u200b\ufeff\ufffe\uffff\ud800-\udfff]")
_FRONT_MATTER = re.compile(r"---\n(.*?)\n---\n", re.DOTALL)
_STATED_TITLE = re.compile(r"^title:[ \t]*(.+)", re.MULTILINE | re.IGNORECASE)
_EMBEDDED_FILE = re.compile(r"data:[\w/+.-]{1,100};base64,[A-Za-z0-9+/=]+")
_UNDERLINED = re.compile(r"(?:\A|(?<=\n\n))(\w.*)\n(?:(={3,})|-{3,})$", re.MULTILINE)


def decode(data: bytes, charset: str | None) -> str:
    """`charset` is a server's claim. Valid UTF-8 outranks it, because servers claim Latin-1 by default."""
    for encoding in ("utf-8", _AS_BROWSERS_READ.get(charset or "", charset)):
        with contextlib.suppress(ValueError, LookupError):
            if encoding and not _is_binary(text := data.decode(encoding)):
                return text
    from chardet import EncodingEra, detect

    in_use = EncodingEra.MODERN_WEB | EncodingEra.LEGACY_ISO | EncodingEra.LEGACY_MAC
    encoding = detect(data, encoding_era=in_use, max_bytes=_SNIFFED, prefer_superset=True)["encoding"]
    if not encoding or _is_binary(text := data.decode(encoding, "replace")):
        raise UnreadableFile("it holds binary data, not text")
    return text


def _is_binary(text: str) -> bool:
    """Exports and logs have the odd NUL. UTF-16 that is taken for UTF-8 has one in every other place."""
    return text.count("\0") > 1 + len(text) // 100


def tidy(text: str) -> str:
    lines = _LINE_END.sub("\n", _INVISIBLE.sub("", text)).replace("\xa0", " ").split("\n")
    return re.sub(r"\n{3,}", "\n\n", "\n".join(line.rstrip() for line in lines)).strip()


def one_line(text: str) -> str:
    return " ".join(text.split())


def table(rows: Iterable[Iterable[str]]) -> str:
    cleaned = ([one_line(cell) for cell in row] for row in rows)
    return "\n".join(" | ".join(row) for row in cleaned if any(row))


def document(title: str, pages: Iterable[tuple[int | None, str]]) -> Document:
    kept = tuple(Page(number, text) for number, raw in pages if (text := tidy(raw)))
    if not kept:
        raise UnreadableFile("it is empty: there is no text in it")
    return Document(one_line(tidy(title))[:300], kept)


def read_text(data: bytes, charset: str | None) -> Document:
    return document("", [(None, decode(data, charset))])


def read_markdown(data: bytes, charset: str | None) -> Document:
    text = tidy(_EMBEDDED_FILE.sub("", decode(data, charset)))
    front = _FRONT_MATTER.match(text)
    start = front.end() if front else 0
    body = _UNDERLINED.sub(lambda line: f"{'#' if line[2] else '##'} {line[1]}", text[start:])
    title = (front and _STATED_TITLE.search(front[1])) or re.match(r"\n*# (.+)", body)
    return document(title[1].strip("\"'# ") if title else "", [(None, text[:start] + body)])
