"""Which questions the web answers better than a model's memory. Embeddings see topics, so words decide."""

import re

from moot_runtime.words import names

_ASKS_FOR_A_SEARCH = re.compile(
    r"\b(?:search (?:the web|the internet|online)|look (?:it|this|that) up|on the (?:web|internet)"
    r"|(?:with|cite|find) (?:me |some |your )?(?:sources|references|studies|articles|reviews))\b"
    r"|^\W*(?:please )?(?:look up|google|search for|research)\b",
    re.IGNORECASE,
)
_OF_THE_MOMENT = re.compile(
    r"\b(?:latest|newest|currently|the current|recent(?:ly)?|news|today|tonight|yesterday|tomorrow|right now"
    r"|(?:this|last|next) (?:week|weekend|month|year|night|season)|upcoming|weather|20[2-9]\d)\b",
    re.IGNORECASE,
)
_OF_FACT = re.compile(
    r"\b(?:who|whom|whose|when|where|which|what|how (?:many|much|old|tall|high|long|far|big))\b"
    r"|^\W*(?:is|are|was|were|did|do|does|has|have|will|can|tell me about)\b",
    re.IGNORECASE,
)
_PERSONAL = re.compile(
    r"(?i:\b(?:my|mine|we|ours?|(?<!how )(?:am|do|can|must) I|I (?:have|get|need) to)\b)|\bus\b"
)
_ADVICE = re.compile(r"\b(?:I|you|your)\b|`", re.IGNORECASE)
_ORDER = re.compile(
    r"\W*(?:please )?(?:write|draft|make|create|compose|translate|rewrite|recommend|suggest|give|tell me a|"
    r"thanks?|hi|hello|ok(?:ay)?)\b",
    re.IGNORECASE,
)
_LONGEST = 400
"""In characters. A longer message brings its own material."""


def inquires(text: str) -> bool:
    """It asks, or is a few words typed as into a search box. An order to write something does neither."""
    return "?" in text or (not _ORDER.match(text) and (bool(_OF_FACT.search(text)) or len(text.split()) <= 6))


def is_personal(question: str) -> bool:
    """It is about the asker's own affairs."""
    return bool(_PERSONAL.search(question))


def only_the_web_knows(question: str) -> bool:
    return bool(
        _ASKS_FOR_A_SEARCH.search(question) or (_impersonal(question) and _OF_THE_MOMENT.search(question))
    )


def is_about_a_named_thing(question: str) -> bool:
    """Where a small model most often makes things up."""
    return _impersonal(question) and bool(_OF_FACT.search(question) and names(question, opening=False))


def _impersonal(question: str) -> bool:
    bare = re.sub(r"(?i)^\W*(?:(?:can|could|do) you (?:please )?(?:tell me|know))", "", question)
    return len(bare) <= _LONGEST and inquires(bare) and not (is_personal(bare) or _ADVICE.search(bare))
