"""Two questions ask the same thing only if every difference between them is known to be harmless."""

import re

from moot_services.cache.matching.alignment import Alignment
from moot_services.cache.matching.reading import read
from moot_services.cache.matching.tokens import tokens

LEAST_SIMILARITY = 0.7
"""Of the embeddings. Below it a synonym has probably been taken in the wrong sense."""

_LONGEST = 254
"""In bytes, each of which is at most one of the 256 tokens that the embedder reads."""
_CODE = re.compile(
    r"(?i)[\n\t`{}\[\]<>=\\|^*_~§]|\w\(|"
    r"(?<!question):\s(?!what(?:.s| is) the diff|which is better|how (?:do|can|to) )"
)
_ABOUT_ITS_WORDING = re.compile(
    r"(?i)\b(?:translat\w*|spell\w*|spelt|pronounc\w*|grammar|grammatical\w*|punctuat\w*|rhymes?|synonyms?|"
    r"antonyms?|opposite of|plural|singular|tense|anagram|palindrome|etymology|syllables?|vowels?|letters|"
    r"(?:the|a|another|many) (?:words?|phrase|term|sentence|characters)|say|proofread|rephrase|rewrite|"
    r"repeat|backwards|\w+case|capitali[sz]e\w*|hash|encode|decode)\b"
    r"|^(?:fix|correct|edit|improve|check|shorten)(?: \w+)? ?[:-]"
)
_ENGLISH = re.compile(
    r"(?i)\b(?:the|whats?|how|why|which|who|where|when|should|can|does|you|with(?:out)?)\b"
    r"|\b(?:is it|is there|do i)\b|^(?:is|are|do) [ -~]+$"
)
"""Other languages have small words that look like English ones, and forms that the tables do not know."""


def prepare() -> None:
    """Reads the tables, which the first comparison would otherwise pay for."""
    read("Is it ready?")


def may_be_reworded(question: str) -> bool:
    """Otherwise only the very same text will do: it is long, or code, or a task about its own words."""
    short = len(question) <= _LONGEST and len(question.encode()) <= _LONGEST
    return short and not _CODE.search(question.strip()) and not _ABOUT_ITS_WORDING.search(question)


def asks_the_same(one: str, other: str) -> bool:
    if not (may_be_reworded(one) and may_be_reworded(other)):
        return one == other
    if _letter_for_letter(one) == _letter_for_letter(other):
        return True
    if not _ENGLISH.search(one) and not _ENGLISH.search(other):
        return False
    first, second = sorted((read(one), read(other)), key=lambda reading: not reading.keywords)
    if first.past != second.past or {first.several, second.several} == {True, False}:
        return False
    if min(len(first.terms), len(second.terms)) < 2:
        return False
    alignment = Alignment(synonyms=not (first.about_terms or second.about_terms))
    abridged = first.keywords and not second.keywords and alignment.abridges(first.terms, second.terms)
    return abridged or alignment.holds(first.terms, second.terms)


def _letter_for_letter(question: str) -> list[str]:
    """But for spacing, the closing stop and the capital that opens it."""
    found = tokens(question)
    return [word.lower() if word.istitle() else word for word in found[:1]] + found[1:]
