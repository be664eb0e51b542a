"""The kinds of file that Moot reads, and what reading one gives."""

from dataclasses import dataclass

from moot_runtime.errors import MootError

SUFFIXES = {
    **dict.fromkeys((".txt", ".text", ".rst"), "text"),
    **dict.fromkeys((".md", ".markdown", ".mdx"), "markdown"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    ".pdf": "pdf",
    # An old .doc cannot be read. It is listed so that the user is told so, rather than passed over.
    **dict.fromkeys((".docx", ".doc"), "word"),
}


@dataclass(frozen=True)
class Page:
    number: int | None
    """Counted from 1, in a PDF only."""
    text: str
    """Paragraphs with blank lines between them, headings as `#` lines, and table rows as `a | b` lines."""


@dataclass(frozen=True)
class Document:
    title: str
    """Empty if the file states none."""
    pages: tuple[Page, ...]


class UnreadableFile(MootError):
    code = "unreadable_file"
