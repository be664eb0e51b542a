"""What a graph is made of."""

import re
import unicodedata
from typing import NamedTuple

LONGEST_NAME = 1000
_KEY_LENGTH = 200
# Letters whose mark is part of them, so that Unicode does not take it off.
_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
)
_NOT_A_LETTER = re.compile(r"[\W_]+")


class Fact(NamedTuple):
    subject: str
    relation: str
    object: str
    passage: str = ""
    """The words that state it, if it was taken from a document."""
    page: int | None = None
    source: str = ""
    """The name of the source that holds it. A store fills this in."""


class Entity(NamedTuple):
    id: str
    name: str
    kinds: tuple[str, ...] = ()
    """Its labels, in a database that has them."""


class Way(NamedTuple):
    """A relation, followed from subject to object or back."""

    relation: str
    forward: bool

    @property
    def back(self) -> Way:
        return Way(self.relation, not self.forward)


class Link(NamedTuple):
    """A fact as a walk meets it: from the entity with the ID `start`, to `end`."""

    start: str
    end: Entity
    fact: Fact


def key(name: str) -> str:
    """What a name is looked up by: no case, accents, spaces or punctuation. Stored, so it cannot change."""
    folded = name.lower() if name.isascii() else unicodedata.normalize("NFKD", name).casefold()
    return (_NOT_A_LETTER.sub("", folded).translate(_PLAIN) or name.strip())[:_KEY_LENGTH]


def spelt_out(name: str) -> list[str]:
    """The words of an identifier, such as `reports_to`, `WORKS_AT`, `dependsOn` or `schema:birthPlace`."""
    local = re.split(r"[/#:](?=\w)", name)[-1] if ":" in name else name
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", local).casefold())
