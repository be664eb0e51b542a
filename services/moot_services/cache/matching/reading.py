"""An English question as the things that it names, in order, each with the word that gives it its role."""

import re
from dataclasses import dataclass
from itertools import pairwise

from moot_services.cache.matching import lexicon
from moot_services.cache.matching.tokens import OWNS, STOPS, english_tokens


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_ROLES = {OWNS} | _set(
    "of for to from with without by about as than and or & before after if whether unless because "
    "until since between against instead per in on at inside within into onto when while whenever "
    "during using via"
)
_ARTICLES = _set("a an the")
_EMPTY = _ARTICLES | _set(
    "some any my our i we it its this that these those there am is are do does was were did "
    "really actually exactly usually typically normally generally properly correctly effectively"
)
_PAST = _set("was were did")
_MAKE_A_SENTENCE = _set(
    "what how why who when where which is are am was were do does did can could should would will "
    "i me you we please . !"
)
_ORDERS = _set("write draft compose list name give tell show describe summarize summarise make say")
_PARTICLES = _set("on off up down out away back")
_ALSO_A_NAME = _set(
    "turkey china polish march may apple windows mercury chile us who shell amazon go swift spark word "
    "office bath nice reading mobile jaguar target subway slack zoom chrome edge teams notion express"
)
_LONGEST_PHRASE = 4


@dataclass(frozen=True)
class Term:
    word: str
    base: str
    role: str
    """The prepositions and conjunctions before it."""
    ending: str = ""
    """`ed` or `ing`. To be sued is not to sue, and cooked rice is not cooking rice."""
    exact: bool = False
    """Its capitals, or the lack of them, may be what tells it from another word."""


@dataclass(frozen=True)
class Reading:
    terms: tuple[Term, ...]
    past: bool
    several: bool | None
    """Whether it asks for one thing or for a list, where it shows."""
    about_terms: bool
    """It asks what words mean or how they differ, so none may be left out or stand in for another."""
    keywords: bool
    """It is no sentence, but what one types into a search box."""


def read(question: str) -> Reading:
    written = english_tokens(question)
    names = _names(written)
    # A name is kept from the tables, so that vitamin A, the WHO and IT are not taken for small words.
    words = lexicon.reframed([names.get(place) or word.lower() for place, word in enumerate(written)])
    about_terms = any(word in ("?meaning", "?difference", "?better") for word in words)
    terms = _terms(words, _ARTICLES) if about_terms else _terms(_phrases(words), _EMPTY)
    verbs = [after for word, after in pairwise(words) if word in ("who", "?what")]
    past = any(verb.endswith("ed") for verb in verbs) or not _PAST.isdisjoint(words)
    several = next((verb in ("are", "were") for verb in verbs if verb in ("is", "was", "are", "were")), None)
    keywords = _MAKE_A_SENTENCE.isdisjoint(word.lower() for word in written)
    return Reading(terms, past, several, about_terms, keywords and _ORDERS.isdisjoint(words[:1]))


def _terms(words: list[str], empty: frozenset[str]) -> tuple[Term, ...]:
    terms, roles = [], []
    for place, word in enumerate(words):
        asks_when = word == "when" and (place == 0 or words[place - 1] in STOPS) and "," not in words[place:]
        if word in _ROLES and not asks_when:
            roles.append(word)
        elif word not in STOPS and word not in empty:
            terms.append(_term(word, " ".join(roles)))
            roles = []
    return (*terms, Term("", "", " ".join(roles))) if roles else tuple(terms)


def _term(word: str, role: str) -> Term:
    small = word.lower().removeprefix("~")
    base = " ".join(map(lexicon.base, small.split()))
    inflected = re.search("(?:ed|^frozen|^spoken|^eaten|^made|ing)$", small) if base != small else None
    ending = ("ing" if inflected[0] == "ing" else "ed") if inflected and not word.startswith("~") else ""
    return Term(word, base, role, ending, exact=word != word.lower() or small in _ALSO_A_NAME)


def _names(written: list[str]) -> dict[int, str]:
    """The words whose capitals mean something, by place. In a title or in shouting, none do."""
    inner = {
        place: word
        for place, word in enumerate(written)
        if word != word.lower() and word != "I" and not (word.istitle() and _opens(written, place))
    }
    small = [word for word in inner.values() if word.lower() in _EMPTY | _ROLES]
    return {} if len(small) > 1 and 2 * len(inner) > len(written) else inner


def _opens(written: list[str], place: int) -> bool:
    return place == 0 or written[place - 1] in ".?!:"


def _phrases(words: list[str]) -> list[str]:
    """Joins the words of each phrase in the table of synonyms, also in "turn the light off"."""
    words, joined = list(words), []
    while words:
        bases = [lexicon.base(word.lower()) for word in words[:_LONGEST_PHRASE]]
        size = next((n for n in range(len(bases), 1, -1) if " ".join(bases[:n]) in lexicon.senses()), 1)
        for place in range(2, min(6, len(words))) if size == 1 else ():
            closes = place + 1 == len(words) or words[place + 1] in _ROLES | STOPS
            if closes and words[place] in _PARTICLES and f"{bases[0]} {words[place]}" in lexicon.senses():
                words.insert(1, words.pop(place))
                size = 2
                break
        joined.append(" ".join(words[:size]))
        del words[:size]
    return joined
