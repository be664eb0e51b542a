"""Wordings that parse, though people mean more than one thing by them."""

import re

_AMBIGUOUS = re.compile(
    r"""
    # Half of the other number, or 0.5?
      \b(?:increas|decreas|reduc|rais|lower|cut|grow|up|down|discount)\w*\b.*\bby\ \d+\ ?/\ ?\d
    | \d/\d+\ (?:more|less|greater|bigger|larger|smaller|higher|lower|fewer)\ than\ (?!.*\d/\d)\d
    # Cancel the fraction, or subtract?
    | \breduce\ \d+/\d+\ by\b
    # Per cent, or percentage points?
    | %\ (?:increased|decreased|reduced|raised|up|down)\ by\ [\d.]+\ ?%
    | \b(?:increase|decrease|reduce|raise|lower)\ [\d.]+\ ?%\ by\ [\d.]+\ ?%
    # (-3)^2, or -(3^2)?
    | \bnegative\ \w+\ squared\b
    # Degrees, or radians?
    | \b(?:sin|cos|tan)\b.*=.*(?:\band|,|<=?|≤)\ ?(?:90|180|360)\]?[ .?]*$
    # The things themselves are wanted, and not their number.
    | (?:\bwhat\ are|\blist|\bshow|\bwrite(?:\ out|\ down)?|\bgive)(?:\ me)?(?:\ all)?(?:\ of)?(?:\ the)?
      (?:\ possible|\ different|\ distinct)?\ (?:permutations|combinations|arrangements|orderings)\b
    # A lock's digits are ordered, and so is a meal.
    | \bcombinations\ of\ \w+\ digits\b
    | \bways\b.*\border\ \w+\ \w+\ (?:from|off)\b
    | \bways\b.*\border\ \w+\ (?:pizzas|drinks|dishes|meals|toppings|desserts)\b
    """,
    re.I | re.X,
)
_SELECTION = re.compile(
    r"\b(?:choos\w+|pick\w*|select\w*|draw\w*|(?:combina|permuta)tions of|can) \w+ (?:different |distinct )?"
    r"(?P<taken>[a-z]{3,}s|(?:wo)?men|people|children) (?:[a-z]+ ){0,4}?(?:from|of|among) (?:a \w+ of )?"
    r"\w+(?: (?:different |distinct )?(?P<pool>[a-z]{3,}s|(?:wo)?men|people|children)\b)?",
    re.I,
)
_ANYTHING = frozenset({"things", "items", "objects", "elements", "options", "choices"})
_PEOPLE = re.compile(
    r"people|persons|students|members|candidates|players|winners|volunteers|friends|employees|kids|children|"
    r"guests|runners|applicants|delegates|finalists|representatives|starters|contestants|entrants"
)
_GROUPS = frozenset({"teams", "pairs", "groups", "committees", "hands"})


def is_ambiguous(text: str) -> bool:
    return bool(_AMBIGUOUS.search(text)) or any(map(_is_other_kind, _SELECTION.finditer(text.lower())))


def _is_other_kind(selection: re.Match[str]) -> bool:
    """2 aces from 52 cards, or 3 teams from 12 players, are not any 2 or 3 of them."""
    taken, pool = selection["taken"], selection["pool"]
    if taken == pool or taken in _ANYTHING or pool in _ANYTHING:
        return False
    if not pool:
        return taken in _GROUPS
    return not (_PEOPLE.fullmatch(taken) and _PEOPLE.fullmatch(pool))
