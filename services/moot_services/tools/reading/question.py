"""Tries every reader on a question."""

import re
from dataclasses import dataclass, replace

from moot_services.tools.reading import (
    clocks,
    dates,
    finance,
    json_text,
    networks,
    patterns,
    probability,
    roman,
    stats,
    texts,
    units,
)
from moot_services.tools.reading.leftover import asks_yes_or_no, fit
from moot_services.tools.reading.manner import take_manner
from moot_services.tools.reading.numbers import in_digits
from moot_services.tools.reading.quoting import sheets
from moot_services.tools.reading.sheet import CUT, QUOTE, Call
from moot_services.tools.reading.shorthand import spelled_out

LONGEST_QUESTION = 20_000
LONGEST_WORDING = 1000
"""Of what is left once the quoted texts are taken out."""

_ANSWER_YES_OR_NO = ("subnet_contains", "json_validate", "calendar_fact", "weekday", "zone_difference")
_READERS = [
    reader
    for module in (
        json_text,
        texts,
        patterns,
        roman,
        networks,
        finance,
        probability,
        stats,
        clocks,
        dates,
        units,
    )
    for reader in module.READERS
]


@dataclass(frozen=True)
class Reading:
    call: Call
    exact: bool
    """Every word of the question is accounted for."""
    notes: tuple[str, ...] = ()
    volatile: bool = False


def read(question: str) -> list[Reading]:
    """The one exact reading, or else those that leave only context unread."""
    if len(question) > LONGEST_QUESTION or CUT in question or QUOTE in question:
        return []
    readings: list[Reading] = []
    for blank in sheets(question):
        if len(blank.text) > LONGEST_WORDING or re.search(r"\d{31}", blank.text):
            continue
        numeric = replace(blank, text=spelled_out(in_digits(blank.text)))
        for reader in _READERS:
            sheet = replace(blank if reader.verbatim else numeric, notes=[])
            call = reader.read(sheet) if sheet.has(reader.cue) else None
            if not call or (asks_yes_or_no(blank.text) and not _answers_yes_or_no(call)):
                continue
            take_manner(sheet, call.tool)
            if judged := fit(sheet, reader.words):
                reading = Reading(call, judged == "whole", tuple(dict.fromkeys(sheet.notes)), sheet.volatile)
                if reading.exact:
                    return [reading]
                readings += [reading] * all(call != other.call for other in readings)
    return readings


def _answers_yes_or_no(call: Call) -> bool:
    return call.tool in _ANSWER_YES_OR_NO or call.arguments.get("want") == "whether"
