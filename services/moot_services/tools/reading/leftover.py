"""Judges what a reader left of a question: nothing that matters, mere context, or more to answer."""

import re
from functools import cache
from typing import Literal

from moot_services.tools.reading.sheet import CUT, Sheet, compiled

Fit = Literal["whole", "context"]

_FILLER = """
    a an the is are was were be will would it its that this these those there what whats which how much
    many of in to into as for at on by with and if s ll d m me i my you u we can could please pls plz kindly
    tell give show find get got calculate compute figure out determine know need want like wondering curious
    help quick quickly question hey hi hello ok okay so thanks thank just exactly exact precisely do does did
    equal equals equivalent value result answer come comes following given here have let us check again moot
    cheers thx ty btw um hmm ugh yo gimme anyone someone mind ve re sorry actually really basically wonder
"""
_OTHER_AIM = (
    r"\b(?:why|who|whom|whose|explain\w*|describe|histor\w+|origin|invent\w+|happen(?:ed|s)|occurred|famous|"
    r"significan\w+|special|celebrat\w+|opinion|recommend\w*|suggest\w*|advice|tips|poem|story|essay|joke|"
    r"haiku|song|lyrics|summar\w+|compare|versus|vs|better|best|worse|safe|secure|healthy|normal|enough|good|"
    r"bad|python|javascript|java|sql|excel|bash|linux|php|golang|rust|function|formula|script|program|steps|"
    r"prove|derive|define|definition|example|weather|where|buy|sells?|costs?)\b"
)
_QUALIFYING = (
    r"\b(?:not|no|never|nor|or|except|exclud\w+|without|unless|third|quarter|each|every|per|squared?|cubed?|"
    r"root|sum|more|less|fewer|than|difference|remain\w*|left|revers\w+|backwards?|upper\w*|lower\w*|"
    r"capital\w*|unique|distinct|different|round\w*|nearest|only|percent\w*|odd|even|instead|off|t|"
    r"warmer|colder|hotter|cooler|element|(?<!\ba )length|first|second|last)\b"
)
_ARITHMETIC = (
    r"\b(?:twice|double[ds]?|triple[ds]?|half(?! marathon)|halve[ds]?|plus|minus|add(?:ed|ing)?|subtract\w*|"
    r"multipl\w+|divid\w+|increas\w+|decreas\w+|rises?|rose|drop(?:s|ped)?|weighted|round trip|and back)\b"
)
_FIGURES = rf"[^\w\s{CUT}.,;:!?'\"()\[\]{{}}=~→–—-]|\d"
_ASKS = (
    r"\W*(?:is|are|was|were|do|does|did|can|could|should|will|would)\b"
    r"|\W*(?:(?:and|also|then|so|but|please|now)\W+)*"
    r"(?:what|whats|which|how|(?:when|where)(?! (?:the|i|we|it|my|you|they)\b)|(?:can|could|would) you"
    r"|tell|give|show|list|name|write|find|make|create|send|draw|say|calculate|convert)\b"
)
_STATES = (
    r"\W*(?:(?:and|but|so)\W+)?(?:is|i|im|my|we|our|it|its|he|she|they|the|this|that|for|because|just|"
    r"asking)\b"
)
_CLAUSE = r"[^.?!;,\n–—]+?(?:[.?!;,\n–—]+|$|(?= - | (?:and|then|also|but|so) ))"


def fit(sheet: Sheet, words: str) -> Fit | None:
    """`whole` if every word is accounted for, `context` if the others seem to set the scene, else None."""
    known = _known(words)
    text = compiled(
        r"\b(?:don't|do not|can't) (?:know|remember|understand)\b|\bor not\b|->|\bworks? out\b"
    ).sub(" ", sheet.text)
    if re.search(_FIGURES, re.sub(r"\w+", lambda word: "" if word[0].lower() in known else word[0], text)):
        return None
    if sheet.bare and any(_says_more(clause, known) for clause in compiled(_CLAUSE).findall(text)):
        return None
    strange = [word for word in _words(text) if word not in known]
    method = compiled(r"\bhow (?:to|(?:do|can|would|should) (?:i|you|we|one)) (?!write|say|express)").search(
        text
    )
    if not strange:
        return "context" if sheet.guessed or method else "whole"
    clauses = compiled(_CLAUSE).findall(text)
    asking = [clause for clause in clauses if compiled(_ASKS).match(clause) or "?" in clause] or clauses
    # "I run 5 km every day" only sets the scene; the same word in the request would change it.
    beside = " ".join(word for clause in asking for word in _words(clause) if word not in known)
    # "What films came out …" asks for films.
    sought = set(compiled(r"\b(?:what|which) (?!should)([a-z]+)").findall(" ".join(asking).lower())) - known
    if method or sought or off_topic(beside) or compiled(_ARITHMETIC).search(" ".join(strange)):
        return None
    return None if _asks_more(clauses, known) else "context"


def off_topic(text: str) -> bool:
    """Whether the words ask for something that no built-in tool gives, or alter what one would compute."""
    return bool(compiled(f"{_OTHER_AIM}|{_QUALIFYING}|{_ARITHMETIC}").search(text))


def asks_yes_or_no(text: str) -> bool:
    return bool(compiled(r"(?:^|[.?!] )(?:is|are|was|were|does)\b(?![^.?!]*\b(?:what|how)\b)").search(text))


def asks_several_things(text: str) -> bool:
    return sum(bool(_request(clause, _known(""))) for clause in compiled(_CLAUSE).findall(text)) > 1


def _asks_more(clauses: list[str], known: frozenset[str]) -> bool:
    last = max((index for index, clause in enumerate(clauses) if CUT in clause), default=0)
    requests = 0
    for index, clause in enumerate(clauses):
        if compiled(_ASKS).match(clause) and (CUT in clause or _request(clause, known)):
            requests += 1
        elif index > last and set(_words(clause)) - known and not compiled(_STATES).match(clause):
            return True
        # "When does it end?" may be the very request that the values in other clauses belong to.
        if CUT not in clause and _request(clause, known) and not set(_words(clause)) & (known - _known("")):
            return True
    return requests > 1


def _says_more(clause: str, known: frozenset[str]) -> bool:
    personal = compiled(rf"{CUT}.*\b(?:i|you|we|my)\b(?! (?:know|get))").search(clause)
    return CUT in clause and bool(personal or set(_words(clause)) - known)


def _request(clause: str, known: frozenset[str]) -> bool:
    return bool(set(_words(clause)) - known and (compiled(_ASKS).match(clause) or "?" in clause))


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


@cache
def _known(words: str) -> frozenset[str]:
    return frozenset(f"{_FILLER} {words}".split())
