"""Reads questions about a given text: its hash, encoding and counts."""

import re

from moot_services.tools.reading.sheet import CUT, Call, Reader, Sheet

_ALGORITHM = r"\b(md-?5|sha[- ]?(?:3[-_](?:256|512)|1|224|256|384|512)|crc-?32)(?:sum)?\b"
_ENCODINGS = {"base64": "base[- ]?64|b64", "hex": "hex|hexadecimal", "url": "url|percent(?=[- ](?:en|de)cod)"}
_COUNTED = r"\b(?:how many|number of|count|length|len|how long)\b"
_UNITS = {
    "non-space_characters": r"non-space characters",
    "characters": r"characters?|chars?|length|len",
    **{unit: f"{unit}|{unit[:-1]} count" for unit in ("words", "letters", "vowels", "consonants", "lines")},
    **{unit: unit for unit in ("digits", "sentences", "bytes", "spaces")},
}
_NO_TEXT = (
    r"(?:an?|the|this|that|it|my|your|our|each|any|some|one|what|english|data|text|files?|strings?|"
    r"passwords?)\b"
)
_END = rf"(?=[?.!]?\s*$| (?:have|has|contain|to|in|into|as|with|using|from|for me)\b|,? please| {CUT})"


def _subject(sheet: Sheet, lead: str) -> str | None:
    """The text to work on: quoted, or named as "the word …", or at a guess the bare words after `lead`."""
    if (quoted := sheet.take_quote()) is not None:
        return quoted
    if sheet.take(r"\b(?:an|the) empty string\b"):
        return ""
    named = sheet.take(
        rf"\bthe (?:word|string|text|name) (?!{_NO_TEXT}|of\b|is\b|in\b)([^\s{CUT}]*[^\s?.!,{CUT}]){_END}"
    )
    bare = named or sheet.take(
        rf"(?:{lead}) (?:the (?:string|text|phrase) )?(?!{_NO_TEXT})([^\s{CUT}][^{CUT}?,]*?){_END}"
    )
    sheet.guessed |= not named
    return bare[1] if bare and len(bare[1].split()) <= 4 else None


def _hash(sheet: Sheet) -> Call | None:
    # A hash of a hash, or of the bytes that a text stands for.
    if sheet.has(rf"{_ALGORITHM}(?: hash)? of (?:the )?(?:{_ALGORITHM}|hex\b|hash\b)"):
        return None
    names = {
        re.sub(r"(?<!sha3)[- ]", "", found[1].lower()).replace("-", "_")
        for found in sheet.take_all(_ALGORITHM)
    }
    # 'What text has the MD5 "5d41…"?' asks for what no tool can give.
    if sheet.has(r"\b(?:what|which)(?: is|'s)?(?: the)? (?:text|string|word|message|input)\b"):
        return None
    text = _subject(sheet, r"\b(?:of|for)|^hash")
    return (
        Call("hash_text", {"text": text, "algorithm": names.pop()})
        if len(names) == 1 and text is not None
        else None
    )


def _encoding(sheet: Sheet) -> Call | None:
    blob = sheet.has(
        r"(?<![\w+/=-])(?-i:(?=\S+[A-Z0-9=]))(?!base-?64)(?=\S{4})(?:[a-z0-9+/]{4})*[a-z0-9+/]{2,4}={0,2}"
        r"(?![\w+/=])"
    )
    decode = sheet.has(
        r"(?<!word )decod|\bfrom (?:base|b64|hex)|\b(?:to|into|in) (?:plain ?)?(?:text|ascii|"
        r"english)\b|\bsays?\b|\b(?:original|plain|hidden|readable)\b"
    )
    encode = sheet.has(
        r"\bencode\b|\bencoding (?:of|for)|\b(?:to|into|in|as) (?:base|b64|hex)|(?:64|hex) (?:of|for|"
        r"version|this|the)"
    )
    if decode and blob and not sheet.quotes:
        sheet.cut(*blob.span())
    encodings = sheet.take_named(_ENCODINGS)
    if not encodings and decode and (blob[0] if blob else "".join(sheet.quotes)).endswith("="):
        encodings, sheet.guessed = ["base64"], True
    text = (
        blob[0]
        if decode and blob and not sheet.quotes
        else _subject(sheet, r"\b(?:(?:en|de)code|convert|of|is|'s)")
    )
    # "255 in hex" and "100 in base 64" are about number bases.
    numeric = text is not None and re.fullmatch(r"(?:0[xb])?[\d .,-]+", text) and sheet.guessed
    if len(encodings) != 1 or text is None or not (encode or decode) or numeric:
        return None
    if encodings != ["base64"] and (sheet.guessed or text.isdigit()) and not sheet.has("(?:en|de)cod"):
        return None
    return Call("decode_text" if decode else "encode_text", {"text": text, "encoding": encodings[0]})


def _occurrences(sheet: Sheet) -> Call | None:
    lead = r"(?:how many|number of|count(?: the| all)?|occurrences of|does|do|is|often)(?: the)?"
    word = bool(sheet.has(rf"{lead} word "))
    part = sheet.take_quote(
        rf"\b{lead}(?: letters?| character| word| substring)? ", r"(?!\W*$| (?:have|contain)\b)"
    )
    if part is None:
        single = sheet.take(
            rf"\b{lead} (?:(?:letter|character) (\w)(?:'?s)?|(\w)'?s|(?-i:([B-HJ-Z]))|"
            rf"word (\w+)(?= (?:appear|occur)))\b"
        )
        part = single[single.lastindex or 0] if single else None
    text = _subject(sheet, r"\b(?:in|does)")
    if not part or text is None or len(part) > len(text):
        return None
    whole_word = word or (
        part.isalpha() and len(part) > 1 and part.lower() in re.findall(r"\w+", text.lower()) and " " in text
    )
    return Call("count_occurrences", {"text": text, "part": part, "whole_word": whole_word})


def _counts(sheet: Sheet) -> Call | None:
    spaces = r"(?:the )?(?:spaces|whitespace)"
    spaceless = sheet.take(
        rf"\b(?:(?:excluding|without|not (?:counting|including)|don't count|ignor(?:e|ing)|no) {spaces}"
        rf"|{spaces} (?:excluded|not (?:counted|included)|don't count))\b"
    )
    sheet.take(
        rf"\b(?:(?:includ(?:e|ing)|count(?:ing)?|with) {spaces}(?: and punctuation)?(?: too)?"
        rf"|{spaces}(?: and punctuation)? (?:included|count(?:ed)?(?: too)?|and all))\b"
    )
    if sheet.has(r"\blong (?:words|lines|sentences)\b|\b(?:have|contain|has) (?:letters|vowels|digits)\b"):
        return None
    sheet.take(r"\blength(?=.* in (?:bytes|words|lines)\b)")
    named = sheet.has(r"\b(?:string|word|text|sentence|phrase)\b")
    measured = sheet.has(r"\blength\b")
    units = sheet.take_named(_UNITS) or ["characters"] * bool(named and sheet.has(r"\bhow long\b"))
    given = bool(sheet.quotes or sheet.has(r"\bthe (?:word|string|name) "))
    text = _subject(sheet, r"\b(?:in|does)")
    if not units or text is None or not (given or _spelling(units, text)):
        return None
    # 'How many words are in "War and Peace"?' is about the book.
    if not named and text[:1].isupper() and not _spelling(units, text) and _is_title(text):
        sheet.guessed = True
        if measured or "lines" in units or set(text.split()) & set(_MINOR):
            return None
    units = ["non-space_characters" if spaceless and unit == "characters" else unit for unit in units]
    return Call("count_text", {"text": text, "units": units})


def _spelling(units: list[str], text: str) -> bool:
    return set(units) <= {"letters", "vowels", "consonants"} and " " not in text


def _is_title(text: str) -> bool:
    words = text.split()
    return all(word[0].isupper() or word in _MINOR for word in words) and not re.search(r"[,.!?]", text)


_MINOR = ("a", "an", "the", "and", "of", "in", "on", "to", "for", "with")
_TEXT = "text string word phrase sentence message input paragraph passage line below using use from "
READERS = (
    Reader(
        _ALGORITHM,
        _hash,
        _TEXT + "hash hashed checksum digest sum hex generate produce run through hashing apply",
        True,
    ),
    Reader(
        r"base[- ]?64|\bb64\b|\w{3}=(?!\w)|\bdecoded?\b|\bhex|\b(?:url|percent)[- ]?(?:en|de)cod",
        _encoding,
        _TEXT
        + "encode encoded encoding decode decoded decodes decoding convert turn write put plain plaintext "
        "ascii english say says original hidden readable back version form format representation look",
        True,
    ),
    Reader(
        rf"{_COUNTED}|\bhow often\b|\boccurrences\b",
        _occurrences,
        _TEXT
        + "times often appear appears occur occurs occurrences show up letter letters character substring "
        "count number all contain contains has total altogether",
        True,
    ),
    Reader(
        _COUNTED,
        _counts,
        _TEXT + "count number total contain contains has long name altogether make up",
        True,
    ),
)
