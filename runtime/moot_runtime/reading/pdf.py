"""The text layer of a PDF, page by page."""

import re
from contextlib import closing

import pypdfium2  # type: ignore[import-untyped]

from moot_runtime.reading.formats import Document, UnreadableFile
from moot_runtime.reading.text import document

_LOCKED = (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
# What programs write where the author gave no title.
_NO_TITLE = re.compile(r"untitled.*|microsoft word - .*|.*\.(docx?|dvi|tex|pdf|odt|indd)", re.IGNORECASE)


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
                texts.append(_paragraphs(page.get_textpage().get_text_bounded()))
    if not any(text.strip() for text in texts):
        raise UnreadableFile("it has no text layer; if it was scanned, run OCR on it first")
    return document("" if _NO_TITLE.fullmatch(title) else title, enumerate(texts, 1))


def _paragraphs(text: str) -> str:
    """A PDF has only lines. One that stops well short of the full ones is taken to end a paragraph."""
    lines = [line.strip() for line in text.splitlines()]
    full = sorted(map(len, lines))[len(lines) * 3 // 4] if lines else 0
    return "".join(
        line + ("\n\n" if len(line) < 0.75 * full and not following[:1].islower() else "\n")
        for line, following in zip(lines, [*lines[1:], ""], strict=False)
    )
