"""Reads questions about the matches of a regular expression."""

from moot_services.tools.reading.sheet import QUOTE, Call, Reader, Sheet

_READY_MADE = {
    r"e-?mails?(?: address(?:es)?)?": r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+",
    r"urls?|links": r"https?://[^\s<>\"']*[^\s<>\"'.,;:!?)]",
    r"ip(?:v4)?s?(?: address(?:es)?)?": r"\b\d{1,3}(?:\.\d{1,3}){3}\b",
    r"hashtags?": r"#\w+",
    r"(?:tele)?phone numbers?": r"(?:\+\d{1,3}[ -]?)?(?:\(\d{2,4}\) ?|\b)\d{2,4}(?:[ .-]\d{3,4}){1,3}\b",
    r"(?:iso )?dates": r"\b\d{4}-\d\d-\d\d\b|\b\d\d?/\d\d?/\d{2,4}\b",
    r"digits": r"\d",
    r"numbers": r"(?:(?<!\w)-)?\d+(?:,\d{3})*(?:\.\d+)?",
}
_GUESSED = ("phone", "dates", "digits")
"""One pattern cannot cover all that people mean by these."""
_NAMED = r"regexp?|regular expression|pattern"
_LEAD = rf"\b(?:{_NAMED}|match(?:es|ing)?(?: of| for)?|apply|does|findall|using|use|with|run)"


def _pattern(sheet: Sheet) -> str | None:
    named = rf"\b(?:{_NAMED}|matches (?:of|for)|matching)\W{{1,3}}r?"
    if (quoted := sheet.take_quote(named)) is not None:
        return quoted
    unquoted = rf"(?:/(\S+)/g?|([^\s{QUOTE}]*[\\\[+*{{]\S*?))(?:,?(?=\s)|(?P<end>[?.]?)$)"
    if bare := sheet.take(rf"{_LEAD}:? {unquoted}"):
        sheet.guessed |= bool(bare["end"])
        return bare[1] or bare[2]
    if sheet.has("reg(?:ex|ular)") or not sheet.has(r"\b(?:extract|find|pull|list|get|grab|give)\b"):
        return None
    kinds = sheet.take_named({name: name for name in _READY_MADE})
    if len(kinds) != 1:
        return None
    sheet.guessed |= any(word in kinds[0] for word in _GUESSED)
    return _READY_MADE[kinds[0]]


def _matches(sheet: Sheet) -> Call | None:
    want = "all"
    if sheet.has(r"^\W*(?:does|do|is|will|would)\b"):
        want = "whether"
    elif sheet.take(r"\bhow many(?: times)?\b|\b(?:count|number of)\b"):
        want = "count"
    elif sheet.take(r"\bfirst\b(?! \d)"):
        want = "first"
    pattern, text = _pattern(sheet), sheet.take_quote()
    if text is None and want == "whether" and (word := sheet.take(r"(?<=\bmatch )\S*\d\S*?(?=\??$)")):
        text = word[0]
    if pattern is None or text is None:
        return None
    # Without both anchors, "does it match" may mean the whole text or any part.
    sheet.guessed |= want == "whether" and not (pattern.startswith("^") and pattern.endswith("$"))
    return Call(
        "regex_extract", {"pattern": pattern, "text": text} | ({"want": want} if want != "all" else {})
    )


READERS = (
    Reader(
        rf"\b(?:{_NAMED}|match\w*|extract|find|findall|pull|list|grab|get|give|apply|using)\b",
        _matches,
        "text string sentence message input paragraph passage line below using use from regex regexp regular "
        "expression pattern match matches matched matching extract all every everything anything pull list "
        "grab apply run against r parts substrings strings return returns inside within",
        True,
    ),
)
