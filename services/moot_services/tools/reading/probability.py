"""Reads questions about coins, dice, cards, urns and repeated trials."""

import re
from fractions import Fraction
from typing import Any

from moot_services.tools.reading.numbers import UNSIGNED, WHOLE, take_decimals, value, whole
from moot_services.tools.reading.sheet import CUT, Call, Reader, Sheet, compiled

_ASKED = r"\b(?:probability|chances?|odds|likely|likelihood)\b"
_BEFORE = {
    "at_most": "at most|no more than",
    "at_least": "at least|no (?:fewer|less) than",
    "more_than": "more than|greater than|higher than|over|above",
    "fewer_than": "(?:fewer|less|lower) than|under|below",
    "exactly": "exactly",
}
_COUNT = (
    rf"(?:\b(?P<before>{'|'.join(_BEFORE.values())}) (?:an? )?)?(?P<count>{WHOLE}|\b(?:no|all|both|an?)\b)"
    r"(?: or (?P<after>more|higher|greater|above|fewer|less|lower|below))?"
)
_TAIL = r"(?: or (?P<tail>more|fewer|less))?"
_FACES = rf"{_COUNT} (?:(?P<face>\d+)(?:'?s)?|ones|twos|threes|fours|fives|sixes)\b{_TAIL}"
_DICE_TALK = {
    r"\b(?:not|never) (rolling|getting|throwing) (?:an?|any) (?=\d\b.*\b(?:rolls|throws|times)\b)": r"\1 no ",
    r"\b(\d+) ?d(\d+)s?\b": r"\1 dice d\2",
    r"\bsnake eyes\b": "2 ones",
    r"\bdouble (?:6s?|sixes)": "2 sixes",
}
_ONE_FLIP = {"trials": 1, "successes": 1, "chance": "1/2"}
_SUITS = "hearts?|spades?|clubs?|diamonds?"
_CARDS = {"aces?|kings?|queens?|jacks?": 4, _SUITS: 13, "(?:red|black)(?: cards?)?": 26, "face cards?": 12}
_COLOUR = "red|blue|green|yellow|black|white|orange|purple|pink|brown"
_CONDITIONED = (
    r"\b(?:given|first|second|last|next|already|then|followed|biased|unfair|loaded|consecutive|against)\b"
)


def _event(found: re.Match[str], everything: int) -> dict[str, Any]:
    word, side = found["count"].lower(), found["after"] or found.groupdict().get("tail")
    count = {"no": 0, "all": everything, "both": 2, "a": 1, "an": 1}.get(word)
    if found["before"]:
        comparison = next(
            name for name, pattern in _BEFORE.items() if compiled(pattern).fullmatch(found["before"])
        )
    elif side:
        comparison = "at_most" if side.lower() in ("fewer", "less", "lower", "below") else "at_least"
    else:
        comparison = "at_least" if word in ("a", "an") and everything > 1 else "exactly"
    return {"successes": whole(word) if count is None else count, "comparison": comparison}


def _prepared(sheet: Sheet) -> dict[str, int] | None:
    for spelled, plain in {"twice": "2 times", "once": "1 time", "a pair of": "2", "a single": "1"}.items():
        sheet.text = compiled(rf"\b{spelled}\b").sub(plain, sheet.text)
    return None if sheet.has(_CONDITIONED) else take_decimals(sheet)


def _repeats(sheet: Sheet, nouns: str) -> list[int]:
    pattern = rf"({WHOLE}) (?:(?:fair|standard|regular|{CUT}+),? )*(?:{nouns})\b"
    return [whole(found[1]) for found in sheet.take_all(pattern)]


def _coins(sheet: Sheet) -> Call | None:
    rounding = _prepared(sheet)
    side = r"(?:heads?|tails?)\b"
    event = sheet.take(rf"{_COUNT} (?:(?:of them|are|land|landing|on|come up) )*{side}{_TAIL}")
    event = event or sheet.take(rf"\b{side} (?:comes? up )?{_COUNT} times?\b{_TAIL}")
    trials = _repeats(sheet, "coins?|flips?|toss|tosses|throws?|times?")
    trials += [whole(found[1]) for found in sheet.take_all(rf"\bout of ({WHOLE})")]
    if not event and trials in ([], [1]) and sheet.has(rf"\ba (?:fair )?coin\b|{CUT}") and sheet.take(side):
        return None if sheet.has(side) else Call("binomial_probability", _ONE_FLIP)
    if sheet.take(r"\bin a row\b") and event:
        run = _event(event, 0)["successes"] or next(iter(trials), 0)
        trials = [run] if trials in ([], [run]) else []
    if rounding is None or not event or len(trials) != 1 or sheet.has(side):
        return None
    return Call(
        "binomial_probability", {"trials": trials[0], "chance": "1/2", **_event(event, trials[0]), **rounding}
    )


def _dice(sheet: Sheet) -> Call | None:
    if sheet.has(r"\b(?:rolling|throwing|getting) an? \d+ (?:twice|\d+ times)\W*$"):
        return None  # Each time, or at least once?
    rounding = _prepared(sheet)
    for spelled, plain in _DICE_TALK.items():
        sheet.text = compiled(spelled).sub(plain, sheet.text)
    shapes = {int(shape[1] or shape[2]) for shape in sheet.take_all(r"\b(\d+)[- ]sided\b|\bd(\d+)\b")} or {6}
    rolls, together = _repeats(sheet, "rolls?|throws?|times?|tries|attempts"), _repeats(sheet, "dice|die")
    counts = [count for count in rolls + together if count != 1]
    if (
        rounding is None
        or len(counts) > 1
        or len(shapes) > 1
        or (not counts and sheet.has(r"(?<!\ba )\bdice\b"))
    ):
        return None
    dice, sides, summed = next(iter(counts), 1), shapes.pop(), sheet.has(r"\b(?:sum|total|add)")
    # "A 6 in four rolls" counts sixes, but "a 7 with two dice" is their total.
    if special := _one_chance(sheet, dice, sides):
        return Call("binomial_probability", special | rounding)
    face = sheet.has(_FACES if rolls else rf"(?!an? \d){_FACES}") if dice > 1 and not summed else None
    if face and 0 < int(face["face"] or 1) <= sides:
        sheet.cut(*face.span())
        return Call(
            "binomial_probability", {"trials": dice, "chance": f"1/{sides}", **_event(face, dice), **rounding}
        )
    total = sheet.take(rf"(?!(?:no|all|both|an?)\b(?! more| fewer| less)){_COUNT}")
    each = not together or sheet.has(r"\b(?:all|both)\b")
    if not total or (dice > 1 and each and not summed):
        return None
    event = _event(total, 0)
    sheet.guessed = dice > 1 and not summed and event["successes"] <= sides
    arguments = {"dice": dice, "sides": sides, "total": event["successes"], "comparison": event["comparison"]}
    return Call("dice_probability", arguments | rounding)


def _one_chance(sheet: Sheet, dice: int, sides: int) -> dict[str, Any] | None:
    """Doubles, an even or odd number, and a run of one face."""
    alike = r"\bthe same(?: number| face| value)?\b"
    if (dice == 2 and sheet.take(rf"\b(?:doubles|a double)\b|{alike}")) or (
        dice > 2 and sheet.has(r"\ball\b") and sheet.take(alike)
    ):
        return {"trials": dice - 1, "successes": dice - 1, "chance": f"1/{sides}"}
    if dice == 1 and (parity := sheet.take(r"\b(?:even|(odd))\b")):
        return {"trials": 1, "successes": 1, "chance": f"{(sides + bool(parity[1])) // 2}/{sides}"}
    run = sheet.has(rf"\ba (\d+) {CUT}+ in a row\b")
    if run and 0 < int(run[1]) <= sides:
        sheet.cut(*run.span())
        return {"trials": dice, "successes": dice, "chance": f"1/{sides}"}
    return None


def _lottery(sheet: Sheet) -> Call | None:
    found = sheet.take(r"\b(\d+)(?:/| (?:numbers |balls )?(?:out of|from|of) (?:1 to |1-)?)(\d+)\b")
    if not found or not sheet.has(r"\b(?:win\w*|jackpot|all)\b"):
        return None
    drawn = dict.fromkeys(("marked", "draws", "successes"), int(found[1]))
    return Call("draw_probability", {"population": int(found[2]), **drawn})


def _draw(
    sheet: Sheet, kinds: str, population: int, marked: dict[str, int], rounding: dict[str, int]
) -> Call | None:
    replaced = sheet.take(r"\bwith(out)? replacement\b")
    link = r"(?:(?:of them|cards|balls|marbles|are|is|being|will be) )*"
    event = sheet.take(rf"{_COUNT} {link}(?P<kind>{kinds})\b{_TAIL}")
    drawn = sheet.take(rf"{WHOLE}")
    if not event or sheet.has(rf"\b(?:{kinds})\b"):
        return None
    draws = whole(drawn[0]) if drawn else 5 if sheet.has("poker") else _event(event, 0)["successes"]
    size = next((size for kind, size in marked.items() if compiled(kind).fullmatch(event["kind"])), None)
    if not draws or size is None or not population or (not drawn and event["before"] and draws != 5):
        return None
    if event["count"].lower() == "all" and size < draws:
        return None
    if replaced and not replaced[1]:
        chance = str(Fraction(size, population))
        return Call(
            "binomial_probability", {"trials": draws, "chance": chance, **_event(event, draws), **rounding}
        )
    arguments = {"population": population, "marked": size, "draws": draws}
    return Call("draw_probability", arguments | _event(event, draws) | rounding)


def _cards(sheet: Sheet) -> Call | None:
    rounding = _prepared(sheet)
    sheet.take(r"\b52\b")
    return None if rounding is None else _draw(sheet, "|".join(_CARDS), 52, _CARDS, rounding)


def _urn(sheet: Sheet) -> Call | None:
    rounding = _prepared(sheet)
    group = rf"({WHOLE}) ({_COLOUR})\b(?: (?!and)[a-z]+s\b)?"
    contents = sheet.take(rf"{group}(?:(?:,? and |, ){group})+")
    if rounding is None or not contents:
        return None
    groups = compiled(group).findall(contents[0])
    marked = {f"{colour}s?": whole(count) for count, colour in groups}
    return _draw(sheet, f"(?:{_COLOUR})s?", sum(whole(count) for count, _ in groups), marked, rounding)


def _trials(sheet: Sheet) -> Call | None:
    rounding = _prepared(sheet)
    chance = sheet.take(rf"(?:\bp ?= ?)?(?:({UNSIGNED}) ?(?:%|percent\b)|(0?\.\d+|\d+/0*[1-9]\d*))")
    named = sheet.take(rf"\bn ?= ?({WHOLE})")
    event = sheet.take(
        rf"(?=\b(?:{'|'.join(_BEFORE.values())}) |\d+ (?:or|out of|of|success)|(?:no|all) ){_COUNT}"
    )
    trials = named or sheet.take(f"({WHOLE})")
    if rounding is None or not (chance and event and trials) or sheet.has(r"\b(?:miss|fail|los[est]|row)"):
        return None
    arguments = {
        "trials": whole(trials[1]),
        "chance": str(Fraction(value(chance[1])) / 100) if chance[1] else chance[2],
    }
    return Call("binomial_probability", arguments | _event(event, whole(trials[1])) | rounding)


def _birthday(sheet: Sheet) -> Call | None:
    rounding = _prepared(sheet)
    sheet.take(r"\b(?:at least )?2(?: or more)?\b(?=.*\b(?:shar|same))")
    people = sheet.take(WHOLE)
    if rounding is None or not people or sheet.has(r"\b(?:my|me|mine|your|as)\b(?! (?:the|what))"):
        return None
    return Call("shared_birthday_probability", {"people": whole(people[0]), **rounding})


_WORDS = (
    "probability chance chances odds likely likelihood getting when from fair standard regular random "
    "randomly "
    "them they up having seeing see obtaining percent "
)
_DRAWS = (
    "draw draws drawn drawing pick picks picked picking pull pulling choose chosen take taking being "
    "deal dealt "
)
READERS = tuple(
    Reader(rf"^(?=[\s\S]*{_ASKED})(?=[\s\S]*\b(?:{cue})\b)", read, _WORDS + words)
    for cue, read, words in (
        (
            "heads?|tails?",
            _coins,
            "coin coins flip flips flipped flipping toss tosses tossed tossing land landing",
        ),
        (
            r"dice|(?:a|the|one|1|fair|sided|single) die|\d*d\d+|roll(?:ing)?",
            _dice,
            "dice die roll rolls rolled rolling throw throws thrown throwing sum sums total totals add "
            "adds adding "
            "their number numbers being all showing shows",
        ),
        (
            "cards?|deck|poker",
            _cards,
            _DRAWS + "card cards deck pack hand poker shuffled playing well contains top",
        ),
        (_COLOUR, _urn, _DRAWS + "bag jar urn box has contains holds containing ball balls marble marbles"),
        (
            "lottery|lotto",
            _lottery,
            _DRAWS + "lottery lotto win winning jackpot all where matching numbers ticket",
        ),
        ("birthdays?", _birthday, "birthday share shares sharing shared same people room group class among"),
        (r"\d+", _trials, "binomial distribution success successes trial trials independent each per rate"),
    )
)
