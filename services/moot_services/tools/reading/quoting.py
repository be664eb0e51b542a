"""Separates the texts that a question is about from the words that ask."""

import json
import re
from collections.abc import Iterator

from moot_services.tools.reading.sheet import QUOTE, Sheet, compiled

_QUOTED = re.compile(
    r"```(?:\w*\n)?(?P<fenced>.*?)\n?```|`(?P<code>[^`]*)`|(?<!\d)\"(?P<double>[^\"]*)\"|“(?P<curly>[^“”]*)”"
    r"|(?<![\w'])'(?P<single>(?:[^']|(?<=\w)'(?=\w))*?)'(?:s\b|(?!\w))|‘(?P<slanted>[^‘]*?)’(?!\w)"
    r"|(?P<json>(?<!\S)(?:\{(?![-\d., ]+\})|\[(?=\s*[\[{\"]|[^\]]{0,200}\][^\[]{0,30}(?i:json))))",
    re.DOTALL,
)
_MOST_QUOTES = 8
_POINTS_AHEAD = (
    r"^(?:count|hash|encode|decode|extract)\b|\b(?:this|these|following|below|of|in|from|for|text|"
    r"string|sentence|json|64|count|(?:en|de)code)\W*$|\b(?:this|following)\b"
)
_FURTHER_REQUEST = (
    r"[.?!,;]\s.*\?$|^(?:what|why|how|is|are|does|can)\b.*\?$|\b(?:and|then|also),? (?:then|what|tell|"
    r"explain)\b"
)


def sheets(question: str) -> Iterator[Sheet]:
    """The question with its quoted texts masked; then with all that follows a colon taken as one more."""
    yield _masked(question)
    for colon, _ in zip(
        re.finditer(r":\s+|\?\s*\n\s*|\?\s+(?=[\[{])", question[:400]), range(3), strict=False
    ):
        head, text = _masked(question[: colon.start()]), question[colon.end() :].strip()
        inside_a_quote = "{" in question[: colon.start()] or re.search('["“`]', head.text)
        if text and not inside_a_quote and not compiled(_FURTHER_REQUEST).search(text[-400:]):
            if compiled(r"^(?:what|how|can|could|is)\b").search(head.text) and colon[0][0] == ":":
                text = text.removesuffix("?")
            yield Sheet(f"{head.text} {QUOTE}", [*head.quotes, text], guessed=not head.has(_POINTS_AHEAD))


def _masked(question: str) -> Sheet:
    text, position = "", 0
    quotes: list[str] = []
    while len(quotes) < _MOST_QUOTES and (found := _QUOTED.search(question, position)):
        end = _end_of_json(question, found.start()) if found["json"] else found.end()
        quotes.append(question[found.start() : end] if found["json"] else found[found.lastgroup or 0])
        text, position = text + question[position : found.start()] + QUOTE, end
    plain = (text + question[position:]).translate({0x2019: "'", 0x2212: "-", 0xA0: " "})
    return Sheet(re.sub(r"[ \t]+", " ", plain).strip(), quotes)


def _end_of_json(question: str, start: int) -> int:
    try:
        return json.JSONDecoder().raw_decode(question, start)[1]
    except ValueError, RecursionError:
        last = max(question.rfind("}"), question.rfind("]"))
        return last + 1 if last > start else len(question)
