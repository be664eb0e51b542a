"""Word files. The XML is walked here, because python-docx's own text leaves out tracked insertions,
content controls, text boxes and footnotes."""

import io
import re
import zipfile
from collections.abc import Iterator, Mapping
from typing import Any

import docx
from docx.oxml import parse_xml

from moot_runtime.reading.formats import Document, UnreadableFile
from moot_runtime.reading.text import document, one_line, table

UNPACKED_BYTES = 512 * 2**20

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_RAISED = f"{_W}rPr/{_W}vertAlign[@{_W}val='superscript']"
_MARKS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Properties, deleted text, and the second copy of a text box that is kept for older versions of Word.
_PASSED_OVER = {"pPr", "del", "moveFrom", "Fallback"}


def read_word(data: bytes) -> Document:
    _check(data)
    file = docx.Document(io.BytesIO(data))
    styles = {style.style_id: (style.name or "").lower() for style in file.styles}
    notes = [
        parse_xml(link.target_part.blob)
        for link in file.part.rels.values()
        if link.reltype.endswith(("/footnotes", "/endnotes"))
    ]
    text = "\n\n".join(block for part in (file.element.body, *notes) for block in _blocks(part, styles))
    titles = (_inline(p) for p in file.element.body.iter(f"{_W}p") if styles.get(p.style) == "title")
    # python-docx makes this title up for a file that has no properties.
    stated = file.core_properties.title.replace("Word Document", "")
    return document(next(titles, "") or stated, [(None, text)])


def _check(data: bytes) -> None:
    if data.startswith(b"\xd0\xcf\x11\xe0") and "EncryptedPackage".encode("utf-16-le") in data:
        raise UnreadableFile("it is encrypted; save a copy without the password")
    if data.startswith((b"\xd0\xcf\x11\xe0", b"{\\rtf")):
        raise UnreadableFile("it is in the old .doc format; save it as .docx")
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > UNPACKED_BYTES:
            raise UnreadableFile(f"it is too large once unpacked (over {UNPACKED_BYTES // 2**20} MB)")


def _name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def _blocks(parent: Any, styles: Mapping[str, str]) -> Iterator[str]:
    for element in parent:
        if _name(element) == "p":
            yield _paragraph(element, styles.get(element.style, ""))
        elif _name(element) == "tbl":
            yield table(map(_inline, _within(row, "tc")) for row in _within(element, "tr"))
        elif _name(element) not in _PASSED_OVER:
            yield from _blocks(element, styles)


def _within(parent: Any, name: str) -> Iterator[Any]:
    """Looks through wrappers, but not into a nested table."""
    for element in parent:
        yield from [element] if _name(element) == name else _within(element, name)


def _paragraph(element: Any, style: str) -> str:
    text = _inline(element).strip()
    if text and (heading := re.fullmatch(r"title|heading (\d)", style)):
        return f"{'#' * min(int(heading[1] or 1), 6)} {one_line(text)}"
    listed = style.startswith("list") or element.find(f"{_W}pPr/{_W}numPr") is not None
    return f"- {text}" if text and listed else text


def _inline(element: Any) -> str:
    name = _name(element)
    if name == "t":
        return element.text or ""
    if name in _PASSED_OVER:
        return ""
    text = _MARKS.get(name, "") + "".join(map(_inline, element))
    if name == "r" and text.strip().lstrip("-−").isdigit() and element.find(_RAISED) is not None:
        return f"^{text}"
    return f"\n{text}\n" if name == "p" else text
