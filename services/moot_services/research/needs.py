"""Which questions may go to the web. Embeddings see topics and not intent, so words decide."""

import re

from moot_runtime.text.words import names

_COURTESY = re.compile(
    r"^\W*(?:please |(?:can|could|would|do) you (?:please )?)*(?:(?:tell|give|show|find) me|know)?",
    re.IGNORECASE,
)
_SEARCH = (
    r"(?:search (?:the web|the internet|online)|(?:do|run) a (?:web )?search|look (?:it |this |that )?up)"
)
_ASKS_FOR_A_SEARCH = re.compile(
    rf"^\W*(?:{_SEARCH}|google(?! (?:is|was|has)\b)|search for"
    r"|find (?:some )?(?:sources|studies|articles|reviews))\b"
    rf"|[.?!,] (?:please )?(?:{_SEARCH}|cite (?:your )?sources)(?: please)?\W*$",
    re.IGNORECASE,
)
_NEWS = re.compile(
    r"\b(?:latest|newest|news|today|tonight|yesterday|tomorrow|right now|upcoming"
    r"|(?:this|last|next) (?:week|weekend|month|year|night|season))\b",
    re.IGNORECASE,
)
_MAY_HAVE_CHANGED = re.compile(r"\b(?:current(?:ly)?|recent(?:ly)?|weather in|20[23]\d)\b", re.IGNORECASE)
_OF_FACT = re.compile(
    r"\b(?:who|whom|whose|when|where|which|what|how (?:many|much|old|tall|high|long|far|big))\b"
    r"|^\W*(?:is|are|was|were|did|do|does|has|have|will|can|about)\b|\b(?:latest|news (?:about|on|from))\b",
    re.IGNORECASE,
)
_PERSONAL = re.compile(
    r"(?i:\b(?:my|me|mine|we|ours?|(?<!how )(?:am|do|can|must) I|I (?:have|get|need) to)\b)|\bus\b"
)
_ADVICE = re.compile(r"\b(?:I|you|your)\b|`", re.IGNORECASE)
_ORDER = re.compile(
    r"\W*(?:write|draft|make|create|compose|translate|rewrite|proofread|edit|fix|summari[sz]e|recommend|suggest"
    r"|an?|thanks?|hi|hello|ok(?:ay)?)\b",
    re.IGNORECASE,
)
_LONGEST = 400
"""In characters. A longer message brings its own material."""


def inquires(text: str) -> bool:
    """It asks, or is a few words typed as into a search box. An order to write something does neither."""
    bare = _bare(text)
    return "?" in text or (not _ORDER.match(bare) and (bool(_OF_FACT.search(bare)) or len(bare.split()) <= 6))


def is_personal(question: str) -> bool:
    """It is about the asker's own affairs."""
    return bool(_PERSONAL.search(_bare(question)))


def only_the_web_knows(question: str) -> bool:
    asked_for = len(question) <= _LONGEST and _ASKS_FOR_A_SEARCH.search(_bare(question))
    return bool(asked_for or (_of_public_fact(question) and _NEWS.search(question)))


def wants_the_web(question: str) -> bool:
    """Named things are where a small model most often makes things up."""
    return only_the_web_knows(question) or (
        _of_public_fact(question)
        and bool(_MAY_HAVE_CHANGED.search(question) or names(question, opening=False))
    )


def _of_public_fact(question: str) -> bool:
    bare = _bare(question)
    private = len(bare) > _LONGEST or _ORDER.match(bare) or _PERSONAL.search(bare) or _ADVICE.search(bare)
    return not private and bool(_OF_FACT.search(bare))


def _bare(text: str) -> str:
    return _COURTESY.sub("", text, count=1)
