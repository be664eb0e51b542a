"""Numbers as people write them."""

import re
from fractions import Fraction

from moot_services.tools.reading.sheet import Sheet, compiled

DIGITS = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?"
UNSIGNED = rf"(?:(?:\d+ )?\d+/0*[1-9]\d*|{DIGITS}(?:e[-+]?\d{{1,2}}(?!\d))?|\.\d+)"
NUMBER = rf"(?<![\w./])(?<!\d[-:])-?{UNSIGNED}"
WHOLE = r"(?<![\w./])(?:\d{1,3}(?:,\d{3})+|\d+)(?![./]?\d)"

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_ROUND = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: n for n, word in enumerate(_SMALL.split())}
_WORDS |= {word: 10 * n for n, word in enumerate(_ROUND.split(), 2)}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_UNITS, _TENS, _SCALE = "|".join(list(_WORDS)[1:10]), "|".join(list(_WORDS)[20:]), "|".join(_SCALES)
_UNDER_100 = rf"(?:(?:{_TENS})(?:[- ](?:{_UNITS}))?|{'|'.join(list(_WORDS)[:20])})\b"
_SCALED = rf"(?: (?:{_SCALE})\b(?:(?: and)? {_UNDER_100})?)"
_SPELLED = rf"\b{_UNDER_100}{_SCALED}*|(?<![\w.,/])(?:a|{DIGITS}){_SCALED}+"
_ORDINALS = "third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_PARTS = {word: n for n, word in enumerate(_ORDINALS.split(), 3)}
_PARTS |= {"half": 2, "halve": 2, "quarter": 4, "sixteenth": 16, "twentieth": 20, "hundredth": 100}
_FRACTION = rf"(?<![\w./])(an?|\d+)[- ]({'|'.join(_PARTS)})s? (?:of an? |(?=cup|mile|inch|pound))"
_GLYPHS = {"½": "1/2", "⅓": "1/3", "⅔": "2/3", "¼": "1/4", "¾": "3/4", "⅛": "1/8"}


def value(text: str) -> str:
    """A match of NUMBER as the tools take it."""
    text = text.replace(",", "")
    if " " not in text:
        return text
    total = sum(map(Fraction, text.lstrip("-").split()))
    return str(-total if text.startswith("-") else total)


def whole(text: str) -> int:
    return int(text.replace(",", ""))


def in_digits(text: str) -> str:
    text = re.sub(r"(\d?) ?([½⅓⅔¼¾⅛])", lambda m: f"{m[1]} {_GLYPHS[m[2]]}", text)
    text = compiled(_SPELLED).sub(_spelled, text)
    text = compiled(r"(?<=\d) and a (half|quarter)\b").sub(lambda m: f" 1/{_PARTS[m[1].lower()]}", text)
    text = compiled(r"\b(?:a )?half (?:of )?an?\b|\ba half\b").sub("1/2", text)
    text = compiled(r"(\d[/.]\d+) of an?\b").sub(r"\1", text)
    return compiled(_FRACTION).sub(lambda m: f"{m[1] if m[1].isdigit() else 1}/{_PARTS[m[2].lower()]} ", text)


def take_decimals(sheet: Sheet) -> dict[str, int]:
    """The `decimals` argument, if the question asks for rounding."""
    verb = r"(?:give|round|rounded|correct|accurate) (?:it |(?:the|your) (?:answer|result) )?"
    lead = rf"\b(?:{verb})?(?:to |with )?"
    places = r"(?:decimal(?: place| point| digit)?s?|dp|d\.p\.?|places)(?!\w)"
    if found := sheet.take(rf"{lead}(?<![\d.,])(\d\d?) ?{places}"):
        return {"decimals": int(found[1])}
    steps = {"whole number": 0, "integer": 0, "degree": 0, "tenth": 1, "hundredth": 2, "thousandth": 3}
    if found := sheet.take(rf"{lead}(?:the )?nearest ({'|'.join(steps)})\b"):
        return {"decimals": steps[found[1].lower()]}
    return {}


def take_list(sheet: Sheet) -> list[str]:
    """The longest run of numbers. All of them may carry one and the same short unit."""
    item = r"[$€£]?-?(?:\d+/0*[1-9]\d*|\d+(?:\.\d+)?|\.\d+)"
    gap = r"(?:\s*[,;]\s*(?:and\s+)?|\s+(?:and\s+|&\s+)?)"
    pattern = (
        rf"(?<![\w./-]){item}(?P<unit>%|°[cf]?| ?(?!and)[a-z]{{1,3}}\b|)(?:{gap}{item}(?P=unit))+(?!\.?\w)"
    )
    found = max(compiled(pattern).finditer(sheet.text), key=lambda run: len(run[0]), default=None)
    if not found:
        return []
    # "1,5 2,5 3,5" has decimal commas, or else two separators.
    if re.search(r"(?<![\d,])\d+,\d\d?(?:[ ;]+| and )\d+,\d|\d,\d\d?, \d+,\d\d?, \d+,\d", found[0]):
        return []
    sheet.cut(*found.span())
    chunks = [chunk.strip(",") for chunk in re.findall(r"-?[\d.][\d.,/-]*", found[0])]
    # "1,200, 3,400" is two numbers, but "100,200,300" alone is three.
    grouped = len(chunks) > 1
    return [
        number
        for chunk in chunks
        for number in ([value(chunk)] if grouped and re.fullmatch(f"-?{DIGITS}", chunk) else chunk.split(","))
    ]


def _spelled(found: re.Match[str]) -> str:
    total = group = Fraction()
    for word in re.findall(r"[\d.,]+|[a-z]+", found[0].lower()):
        if word in ("dozen", "hundred"):
            group *= _SCALES[word]
        elif word in _SCALES:
            total, group = total + group * _SCALES[word], Fraction()
        elif word != "and":
            group += 1 if word == "a" else _WORDS[word] if word in _WORDS else Fraction(value(word))
    return str(total + group)
