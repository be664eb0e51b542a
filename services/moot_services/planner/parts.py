"""Cuts a message into the separate things that it asks. Every word ends up in some part."""

import re

MOST_PARTS = 6
_LONGEST_SPLIT = 1500

_ASKING = "what|who|whom|whose|when|where|why|how|which"
_ORDERING = (
    "write|explain|describe|tell|give|list|name|show|calculate|compute|evaluate|solve|find|convert|"
    "differentiate|integrate|simplify|factor|expand|translate|summari[sz]e|compare|define|suggest|draft"
)
_LEAD_IN = r"(?:(?:and|also|then|plus|please|now|finally|first|second|next|lastly),?\s+)*"
_REQUEST = re.compile(rf"{_LEAD_IN}(?:(?:can|could|would) you\b|(?:{_ASKING}|{_ORDERING})\b)", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?<=[?？。])\s*|(?<=[^\d\s][.!])\s+|(?<=\d\.)\s+(?=[A-Z])|\s*\n\s*")
_CONJUNCTION = re.compile(
    rf"(?:[,;]? (?:and also|and then|and|also|plus)|;),? (?=(?:please )?(?:{_ASKING}|{_ORDERING})\b)",
    re.IGNORECASE,
)
_SCENE = re.compile(rf".+?(?= (?:{_ASKING}|{_ORDERING})\b)", re.IGNORECASE)
"""What comes before the asking word, as in "In binary, what is 1 + 1?"."""
_MARKER = re.compile(r"^[ \t]*(?:\d{1,2}[.)]|\(?[a-f]\)|[*•])[ \t]+", re.MULTILINE)
_CONNECTIVE = re.compile(r"^(?:(?:and|also|plus|finally|lastly),?\s+)+", re.IGNORECASE)
_REFERS_BACK = re.compile(
    r"\b(?:it|its|this|these|those|they|them|their|he|she|him|his|her|the (?:result|answer|same)|"
    r"your (?:answer|work|working|reasoning|steps))\b|"
    r"\b(?:that|there|one|so)\W*$|\b(?:of|is|was|about) that\b",
    re.IGNORECASE,
)
# Questions inside quoted or pasted material, or after a colon, are not questions to Moot.
_QUOTES_MATERIAL = re.compile(r"```|:\s|[\"“«][^\"”»]*[?.!][^\"”»]*[\"”»]")


def split(message: str) -> list[str]:
    """The message's parts, or just the message when it asks one thing or cannot be cut safely."""
    if len(message) > _LONGEST_SPLIT or _QUOTES_MATERIAL.search(message):
        return [message]
    parts: list[str] = []
    # Statements go with every part that they could bear on: "Work in base 8." changes each sum near it.
    stated: list[str] = []
    since: list[str] = []
    for sentence in filter(None, map(str.strip, _SENTENCE_END.split(_MARKER.sub("", message)))):
        if not (_REQUEST.match(sentence) or sentence.endswith(("?", "？"))):
            since.append(sentence)
            continue
        for joint, clause in _clauses(sentence):
            stated += since
            if parts and _leans_on_what_came_before(clause):
                parts[-1] = " ".join([parts[-1], *since]) + joint + clause
            else:
                parts.append(" ".join([*stated, _CONNECTIVE.sub("", clause) or clause]))
            since = []
        if not _REQUEST.match(sentence) and (scene := _SCENE.match(sentence)):
            stated.append(scene[0])
    return [" ".join([part, *since]) for part in parts] if 1 < len(parts) <= MOST_PARTS else [message]


def _clauses(sentence: str) -> list[tuple[str, str]]:
    """Each clause, with the words that joined it to the one before."""
    joints = [" ", *_CONJUNCTION.findall(sentence)]
    clauses = _CONJUNCTION.split(sentence)
    # "When and where was she born?" is one question.
    if any(len(clause.split()) < 2 for clause in clauses):
        return [(" ", sentence)]
    return list(zip(joints, clauses, strict=True))


def _leans_on_what_came_before(clause: str) -> bool:
    bare = len(clause.split()) < 3 and not any(character.isdigit() for character in clause)
    return bare or bool(_REFERS_BACK.search(clause))
