"""A question as words around its entity, and what sort of answer it wants."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from moot_runtime.words import words as plain_words
from moot_services.graph import english
from moot_services.graph.linking import Mention, is_cased

ENTITY, OWNS = "<entity>", "<'s>"
Form = Literal["list", "count", "whether", "fragment"]

_POLITE = re.compile(
    r"^(?:(?:hi|hey|ok|okay|so|and|now|then|please|(?:can|could|would) you|do you know|remind me"
    r"|i (?:want|need|would like|d like) to know|(?:according to|in|from) (?:the|my|our) (?:knowledge )?graph) )+"
)
_LISTING = re.compile(r"^(?:list|name|show|tell|give|find|get)(?: me| us)?(?: a list of)? ")
_COUNTING = re.compile(r"^(?:count|(?:what is )?the (?:total )?number of)(?: the| all)? ")
_REWORDED = {
    r"\b(what|who|where|when|that) <'s>": r"\1 is",
    r"\b(?:listed|known|credited|named|recorded) as\b|\b(?:the )?names? of\b|\bin total\b|\bare there\b": "",
    r"\bin charge of\b": "charge of",
    r"\balongside\b": "with",
    r"\bco (?=\w)": "co-",
    r"^(in|on|at|to|for|by|with|from|under|of) ((?:which|what|whom|how many)\b.*)": r"\2 \1",
    r"\b(in|on|at|to|for|by|with|from|of) (?:which|whom) (<entity> \w+)": r"that \2 \1",
}


class Unfit(Exception):
    """The question is not one that a walk can answer in full."""


@dataclass(frozen=True)
class Wording:
    words: tuple[str, ...]
    form: Form
    names: frozenset[str]
    """The other words that are written with a capital. Each may be part of a name that the graph lacks."""


def read(text: str, entity: Mention, known: Collection[str], other: Mention | None = None) -> Wording:
    """`known` holds the roots of the relations' words. `other` is a proposed answer, to be checked."""
    if re.search(r"[.?!]\s+\w.*[.?!]\s+\w|```|\n\s*\n", text[: entity.start] + text[entity.end :]):
        raise Unfit("The message is more than a question.")
    line, rest, at = "", "", 0
    for mention in sorted(filter(None, (entity, other)), key=lambda each: each.start):
        line += f"{_words(text[at : mention.start])} {ENTITY if mention is entity else 'what'} "
        rest, at = f"{rest}{text[at : mention.start]} _ ", mention.end
    line = _POLITE.sub("", " ".join(f"{line}{_words(text[at:])}".split()))
    for pattern, replacement in _REWORDED.items():
        line = " ".join(re.sub(pattern, replacement, line).split())
    form, line = _form(line, checked=other is not None)
    capitals = re.findall(r"(?<=[\s(\"“])[^\W\d_a-z]\w+", rest + text[at:]) if is_cased(text) else []
    words = [each for word in line.split() if word not in english.FILLERS for each in _spread(word, known)]
    return Wording(tuple(words), form, frozenset(plain_words(" ".join(capitals))))


def _words(text: str) -> str:
    pieces = re.split(r"['’]s\b|^['’](?= \w)|(?<=s)['’](?= \w)", text, flags=re.IGNORECASE)
    return f" {OWNS} ".join(" ".join(plain_words(piece)) for piece in pieces)


def _form(line: str, *, checked: bool) -> tuple[Form, str]:
    listing = _LISTING.match(line)
    line = _COUNTING.sub("how many ", _LISTING.sub("", line))
    first = line.partition(" ")[0]
    if (first in english.BE | english.DO | english.HAVE) != checked:
        raise Unfit("A yes or no is given only on whether two entities are related.")
    if checked:
        return "whether", line
    if "how many" in line:
        return "count", line.replace("how many", "which", 1)
    if re.search(r"\bhow (?:to|do|does|did|can|is|are|was|were)\b", line) or re.match(r"about\b", line):
        raise Unfit("The question asks for an explanation.")
    if listing or english.ASKING & set(line.split()):
        return "list", line
    if re.match(r"\w+ (?:a|an|the|me|some|<entity>)\b|\w+ <entity>", line) and first != "the":
        raise Unfit("The message is not a question.")
    return "fragment", line


def _spread(word: str, known: Collection[str]) -> list[str]:
    """Words that stand for a phrase."""
    shared = english.FELLOWS.get(english.singular(word.replace("co-", "co")))
    if shared and english.root(word) not in known:
        return [f"co-{shared}"]
    return [] if word in english.SLIGHT and english.root(word) not in known else [word]
