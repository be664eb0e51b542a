"""The text layer of a PDF, page by page."""

import math
import re
from bisect import bisect
from contextlib import closing
from statistics import mode
from typing import Any

import pypdfium2  # type: ignore[import-untyped]

from moot_runtime.reading.formats import Document, UnreadableFile
from moot_runtime.reading.text import document

_LOCKED = (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
# What programs write where the author gave no title.
_NO_TITLE = re.compile(r"untitled.*|microsoft word - .*|.*\.(docx?|dvi|tex|pdf|odt|indd)", re.IGNORECASE)
_BROKEN = re.compile(r"\b(\w+)[\x02\ufffe](\w+)")
_BULLET = re.compile(r"^[\ue000-\uf8ff] +")
"""Word processors draw theirs from a symbol font's private characters."""


def read_pdf(data: bytes) -> Document:
    try:
        pdf = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in _LOCKED:
            raise UnreadableFile("it is encrypted; save a copy without the password") from None
        raise UnreadableFile("it is corrupt, or not a PDF") from None
    with closing(pdf):
        title = pdf.get_metadata_value("Title")
        texts = []
        for page in pdf:
            with closing(page):
                texts.append(_paragraphs(_exponents(_upright(page))))
    if not any(text.strip() for text in texts):
        raise UnreadableFile("it has no text layer; if it was scanned, run OCR on it first")
    return document("" if _NO_TITLE.fullmatch(title) else title, enumerate(_rejoined(texts), 1))


def _upright(page: Any) -> Any:
    """Its text layer. PDFium gives the lines of a page that is shown sideways in reverse order."""
    layer = page.get_textpage()
    if page.get_rotation() and (count := layer.count_chars()) > 0:
        angles = (pypdfium2.raw.FPDFText_GetCharAngle(layer, n) for n in range(0, count, count // 50 + 1))
        page.set_rotation(mode(-round(math.degrees(angle) / 90) % 4 * 90 for angle in angles))
        return page.get_textpage()
    return layer


def _exponents(layer: Any) -> str:
    """Marks a small raised digit after a digit, so that 10⁶ is not read as 106, nor £5¹ as £51."""
    text: str = layer.get_text_range()
    wide = [
        each.start() for each in re.finditer("[\U00010000-\U0010ffff]", text)
    ]  # PDFium counts these twice.

    def marked(digit: re.Match[str]) -> str:
        offsets = (n + bisect(wide, n) for n in digit.span())
        places = [pypdfium2.raw.FPDFText_GetCharIndexFromTextIndex(layer, n) for n in offsets]
        if min(places) < 0 or pypdfium2.raw.FPDFText_GetUnicode(layer, places[0]) != ord(digit[0]):
            return digit[0]
        (_, base, _, top), (_, low, _, high) = (layer.get_charbox(place, loose=True) for place in places)
        raised: bool = high - low < 0.85 * (top - base) and low > base + 0.2 * (top - base)
        return f"{digit[0]}^" if raised else digit[0]

    return re.sub(r"\d(?=[-−]?\d)", marked, text)


def _rejoined(texts: list[str]) -> list[str]:
    """A hyphen at a line's end stays before a capital or a digit, or if the word has it elsewhere too."""
    compounds = {word for text in texts for word in re.findall(r"\b(?=(\w+-\w+))", text.lower())}

    def joined(broken: re.Match[str]) -> str:
        kept = f"{broken[1]}-{broken[2]}"
        return kept if kept.lower() in compounds or not broken[2][0].islower() else broken[1] + broken[2]

    return [_BROKEN.sub(joined, text) for text in texts]


def _paragraphs(text: str) -> str:
    """A PDF has only lines. One that stops well short of the full ones is taken to end a paragraph."""
    lines = [_BULLET.sub("- ", line.strip()) for line in text.splitlines()]
    full = sorted(map(len, lines))[len(lines) * 3 // 4] if lines else 0
    return "".join(
        line + ("\n\n" if len(line) < 0.75 * full and not following[:1].islower() else "\n")
        for line, following in zip(lines, [*lines[1:], ""], strict=False)
    )
