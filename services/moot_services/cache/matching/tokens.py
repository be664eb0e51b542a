"""Cuts a question into tokens, and loses nothing that could carry meaning: signs and symbols stay."""

import re
import unicodedata

from moot_runtime.text.words import stem

STOPS = frozenset(",.?!;")
OWNS = "§"
"""Stands for a possessive ending."""

_PLAIN = str.maketrans("‘’“”？！，。", "''\"\"?!,.", "¿¡")
_TOKEN = re.compile(
    r"""
    "[^"]*" | (?<!\w)'[^']*'(?!\w)                 # a quotation
    | (?<![\w)])[-.]*\d[\w]*(?:[-.,:/']\w+)*!*     # a number, with its sign, its parts or its factorial
    | (?<![\w)])[-.]+\w+(?:[-.]\w+)*               # --force, .net
    | \w+(?:[.'/]\w+)*[+#]*                        # a word, node.js, C++
    | \S
    """,
    re.VERBOSE,
)
_CONTRACTIONS = [
    (re.compile(rf"(?i)\b{short}\b"), full)
    for short, full in (
        ("(?:can'?t|cannot)", "can not"),
        ("won'?t", "will not"),
        ("(do|does|did|is|are|was|were|has|have|had|should|would|could|must)n'?t", r"\1 not"),
        ("(what|where|who|how|when|why|there|it|that|he|she)'s", r"\1 is"),
        ("(what|where|how)s", r"\1 is"),
        ("i'?m", "I am"),
        ("(?<=[a-z] )(?-i:u)(?= [a-z])", "you"),
        (r"(\w+)'re", r"\1 are"),
        (r"(\w+)'ve", r"\1 have"),
        (r"(\w+)'ll", r"\1 will"),
        ("(i|we|you)'d", r"\1 would"),
    )
]
_POSSESSIVE = re.compile(r"(?<=\w)'s\b")
_COMPOUND = re.compile(r"(?<=[^\W\d_]{2})-(?=[^\W\d_]{2})|(?<=\d)-(?=[^\W\d_]{3})")
_INFLECTION = re.compile(r"(?:ing|ed|es|(?<!s)s)$")
_NO_INFLECTION = frozenset(
    re.findall(
        r"\w+",
        """news glasses goods arms customs means odds savings earnings series species ethics economics physics
        politics statistics mechanics graphics electronics lens shorts blues greens grounds spirits manners
        premises quarters evening morning ceiling clothing clothes housing banking
        accounting marketing engineering bedding flooring lightning wedding pudding stocking
        dressing icing siding meeting rating listing timing https""",
    )
)


def tokens(text: str) -> list[str]:
    """Without the stops at its end."""
    found = _TOKEN.findall(unicodedata.normalize("NFC", text).translate(_PLAIN))
    while found and found[-1] in STOPS:
        found.pop()
    return found


def english_tokens(text: str) -> list[str]:
    """Contractions are spelt out, and the parts of a hyphenated word are words."""
    text = text.translate(_PLAIN)
    for short, full in _CONTRACTIONS:
        text = short.sub(full, text)
    return tokens(_POSSESSIVE.sub(f" {OWNS} ", _COMPOUND.sub(" ", text)))


def lemma(word: str) -> str:
    """Takes off an inflection and no more: a stemmer alone would make one of `universe` and `university`."""
    if not (word.isascii() and word.isalpha()) or len(word) < 4 or word in _NO_INFLECTION:
        return word
    bare = _INFLECTION.sub("", re.sub("ie[sd]$", "y", word))
    return stem(word) if len(stem(word)) >= len(bare) - 1 else bare.removesuffix("e")
