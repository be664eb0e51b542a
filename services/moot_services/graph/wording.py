"""A question as words around its entity, and what sort of answer it wants."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import takewhile
from typing import Literal

from moot_runtime.text.words import words as plain_words
from moot_services.graph import english
from moot_services.graph.linking import Mention, is_cased

ENTITY, OWNS = "<entity>", "<'s>"
Form = Literal["list", "count", "whether", "fragment"]

_LISTING = re.compile(r"^(?:list|name|show|tell|give|find|get)(?: me| us)?(?: a list of)? ")
_COUNTING = re.compile(r"^(?:count|(?:what is )?the (?:total )?number of)(?: the| all)? ")
_ANYONE = "(?:people|we|they|users|customers)"
_REWORDED = {
    r"\b(what|who|where|when|that) <'s>": r"\1 is",
    r"\b(?:listed|known|credited|named|recorded) as\b|\b(?:the )?names? of\b|\bin total\b|\bare there\b": "",
    r"(?<=^who )(?:in the world|on earth)\b|\b(?:thanks|thank you|for me|do you know|in a few words)$": "",
    r"\bcredited (?:with|for) (?=\w+ing\b)": "",
    r"\bapplicable\b": "applied",
    r"(?<=the )(\w+) behind\b": r"\1 of",
    r"(<entity> \w+) (?:its|his|her|their)\b": r"\1",
    r"\b(has|have) <entity> (?:as an? )?(\w+s|(?<=a )\w+)$": r"\1 the \2 <entity>",
    r"\b(?:(?:the )?(?:general|public|popular) opinion|do people think) (?:of|on|about)\b": "the opinion of",
    r"(?<=\w )what (?=<entity> \w)": "the things that ",
    r"^who (?:is|are) (?:the|our) <entity>$": "whose role is <entity>",
    r"\b(?:gets?|got) (?=\w+ed\b)": "is ",
    r"\bwhoever\b": "the person who",
    r"\bha(?:s|ve) (?:an? |the )?(\w+) in common with\b": r"share \1 with",
    r"\b(\w+) (?:in |on )?(?:an? |(?=\w+s ))(\w+) (?:together with|alongside)\b": r"co-\1 \2 with",
    r"^how much (?:does|do|did) (.+) (cost|weigh)$": r"what is the \2 of \1",
    rf"^(?:what|which) (\w+) (?:would|do|did) {_ANYONE} give (?:to )?": r"what is the \1 of ",
    rf"^how (?:would|do|did) {_ANYONE} (rate|rank|score|grade) ": r"what is the \1 of ",
    r"^how (?:is|are|was|were) (.+) (rated|ranked|scored|graded)$": r"what is the \2 of \1",
    rf"\bdo {_ANYONE} (?=\w+ (?:in|at|on|to) )": "is ",
    r"^(?:for|of|among) (.*<entity>.*) ((?:who|what) (?:is|are|was|were) the \w+)$": r"\2 of \1",
    r"\b(of|in) <entity> (\w+ed|written) (\w+s)$": r"\1 the \3 \2 by <entity>",
    r"\bin charge of\b": "charge of",
    r"\balongside\b": "with",
    r"\bco (?=\w)": "co-",
    r"^(in|on|at|to|for|by|with|from|under|of) ((?:which|what|whom|how many)\b.*)": r"\2 \1",
    r"\b(in|on|at|to|for|by|with|from|of) (?:which|whom) (<entity> \w+)": r"that \2 \1",
}


_HAS_DONE = re.compile(r"^((?:who|what|which|where|how many)(?: \w+){0,2}) ha(?:s|ve|d) (\S+)(.*)")
_THING_DONE = re.compile(r"\b(\w+) (?:the|an?) (\w+) for\b")


class Unfit(Exception):
    """The question is not one that a walk can answer in full."""


@dataclass(frozen=True)
class Wording:
    words: tuple[str, ...]
    form: Form
    names: frozenset[str]
    """The other words that are written with a capital. Each may be part of a name that the graph lacks."""
    passed_over: tuple[str, ...] = ()
    """Nouns that may only spell out their verb, as "plans" does in "designed the plans for"."""


def read(text: str, entity: Mention, known: Collection[str], other: Mention | None = None) -> Wording:
    """`known` holds the roots of the relations' words. `other` is a proposed answer, to be checked."""
    if re.search(r"[.?!]\s+\w.*[.?!]\s+\w|```|\n\s*\n", text[: entity.start] + text[entity.end :]):
        raise Unfit("The message is more than a question.")
    line, rest, at = "", "", 0
    for mention in sorted(filter(None, (entity, other)), key=lambda each: each.start):
        line += f"{_words(text[at : mention.start])} {ENTITY if mention is entity else 'what'} "
        rest, at = f"{rest}{text[at : mention.start]} _ ", mention.end
    line = _reworded(_without_chatter(f"{line}{_words(text[at:])}".split()))
    form, line = _form(line, checked=other is not None)
    line, passed_over = _without_things_done(line, known)
    capitals = re.findall(r"(?<=[\s(\"“])[^\W\d_a-z]\w+", rest + text[at:]) if is_cased(text) else []
    words = [each for word in line.split() if word not in english.FILLERS for each in _spread(word, known)]
    if english.sets_a_condition(words, known):
        raise Unfit("The question sets a condition that a walk cannot follow.")
    return Wording(tuple(words), form, frozenset(plain_words(" ".join(capitals))), passed_over)


def _without_chatter(words: list[str]) -> str:
    chatter = len(list(takewhile(english.CHATTER.__contains__, words)))
    if chatter < len(words) and words[chatter] in ("if", "whether"):
        return " ".join(["is", *words[chatter + 1 :]])
    # The last few may belong to the question: "do the…", "in which…", "tell me the…".
    own = {"in", "from", "to", "about", "the", "any", "my", "our"}
    if chatter < len(words) and words[chatter] not in english.ASKING:
        own |= {"do", "does", "was", "can", "tell", "find", "me", "us"}
    while chatter and words[chatter - 1] in own:
        chatter -= 1
    return " ".join(words[chatter:])


def _reworded(line: str) -> str:
    for pattern, replacement in _REWORDED.items():
        line = " ".join(re.sub(pattern, replacement, line).split())
    if (has := _HAS_DONE.match(line)) and not english.is_participle(has[2]):
        later = f"{has[2]}{has[3]}".partition(ENTITY)[2].split()
        if any(map(english.is_participle, later)) and "been" not in later:
            return f"{has[1]} did {has[2]}{has[3]}"
    return line


def _without_things_done(line: str, known: Collection[str]) -> tuple[str, tuple[str, ...]]:
    found = _THING_DONE.search(line)
    if not found or english.root(found[1]) not in known or english.root(found[2]) in known:
        return line, ()
    return f"{line[: found.end(1)]}{line[found.end() :]}", (found[2],)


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
    if re.search(r"\bhow (?:to|do|does|did|can|is|are|was|were)\b|^about\b", line):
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
