"""What a search of the library finds."""

from moot_contracts.values import Value


class Passage(Value):
    file: str
    """The source's name."""
    title: str
    """The document's own, or else the stem of its file name."""
    page: int | None = None
    position: int
    """Its place among the document's passages, from 0."""
    text: str
    similarity: float
    """Its cosine to the query."""
