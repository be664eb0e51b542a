"""Hashes, encodings, counts, Roman numerals, regular expressions and JSON."""

import base64
import hashlib
import json
import re
import urllib.parse
import zlib
from collections.abc import Callable
from typing import Annotated, Any, Literal

from pydantic import Field

from moot_services.tools import confined
from moot_services.tools.markdown import code
from moot_services.tools.server.values import Outcome, Text, labelled

Algorithm = Literal["md5", "sha1", "sha224", "sha256", "sha384", "sha512", "sha3_256", "sha3_512", "crc32"]
Encoding = Literal["base64", "hex", "url"]
Countable = Literal["words", "characters", "non-space_characters", "letters", "vowels", "consonants",
                    "digits", "lines", "sentences", "bytes", "spaces"]  # fmt: skip
Expression = Annotated[str, Field(min_length=1, max_length=2000)]

_SHOWN = 120
_COUNTS: dict[str, Callable[[str], int]] = {
    "words": lambda text: sum(any(map(str.isalnum, word)) for word in text.split()),
    "characters": len,
    "non-space_characters": lambda text: len("".join(text.split())),
    "letters": lambda text: sum(map(str.isalpha, text)),
    "vowels": lambda text: len(re.findall("[aeiouà-åè-ïò-öù-ü]", text.lower())),
    "consonants": lambda text: len(re.findall("[b-df-hj-np-tv-zçñß]", text.lower())),
    "digits": lambda text: sum(map(str.isdigit, text)),
    "spaces": lambda text: text.count(" "),
    "lines": lambda text: len(text.splitlines()),
    "sentences": lambda text: sum(any(map(str.isalnum, part)) for part in re.split(r"[.!?]\s", text)),
    "bytes": lambda text: len(text.encode()),
}
_CONVENTIONS = {
    "vowels": "Y is not counted as a vowel.",
    "consonants": "Y is counted as a consonant.",
    "sentences": "Every full stop, ! or ? before a space is taken to end a sentence.",
    "bytes": "Bytes are counted in UTF-8.",
}
_NUMERALS = {"M": 1000, "CM": 900, "D": 500, "CD": 400, "C": 100, "XC": 90, "L": 50, "XL": 40,
             "X": 10, "IX": 9, "V": 5, "IV": 4, "I": 1}  # fmt: skip


def hash_text(text: Text, algorithm: Algorithm) -> Outcome:
    """Compute the hash or checksum of a text's UTF-8 bytes: MD5, SHA-1, SHA-256, SHA-512, CRC32."""
    data = text.encode()
    digest = f"{zlib.crc32(data):08x}" if algorithm == "crc32" else hashlib.new(algorithm, data).hexdigest()
    return Outcome(f"The {algorithm.upper().replace('_', '-')} of {code(text, _SHOWN)}", digest)


def encode_text(text: Text, encoding: Encoding) -> Outcome:
    """Encode a text as base64, as hex or for a URL."""
    data = text.encode()
    forms = {
        "base64": base64.b64encode(data).decode(),
        "hex": data.hex(),
        "url": urllib.parse.quote(data, ""),
    }
    return Outcome(f"The {encoding} encoding of {code(text, _SHOWN)}", forms[encoding])


def decode_text(text: Text, encoding: Encoding) -> Outcome:
    """Decode base64, hex or URL-encoded text."""
    try:
        if encoding == "base64":
            bare = "".join(text.split()).rstrip("=")
            data = base64.b64decode(bare + "=" * (-len(bare) % 4), altchars=b"-_", validate=True)
        else:
            data = bytes.fromhex(text) if encoding == "hex" else urllib.parse.unquote_to_bytes(text)
    except ValueError as error:
        raise ValueError(f"That is not valid {encoding}: {error}") from None
    reading = f"{code(text, _SHOWN)} decoded from {encoding}"
    try:
        return Outcome(reading, data.decode())
    except UnicodeDecodeError:
        return Outcome(reading, data.hex(" "), ("The bytes are not UTF-8 text, so they are shown in hex.",))


def count_text(text: Text, units: Annotated[list[Countable], Field(min_length=1, max_length=10)]) -> Outcome:
    """Count the words, characters, letters, vowels, lines or sentences in a text."""
    names, result = labelled((unit, str(_COUNTS[unit](text))) for unit in units)
    notes = tuple(_CONVENTIONS[unit] for unit in units if unit in _CONVENTIONS)
    return Outcome(f"The number of {names} in {code(text, _SHOWN)}", result, notes)


def count_occurrences(text: Text, part: Expression, whole_word: bool = False) -> Outcome:
    """Count how many times a letter or word appears in a text, in either case."""
    sought = re.escape(part.lower())
    count = len(re.findall(rf"(?<!\w){sought}(?!\w)" if whole_word else sought, text.lower()))
    reading = f"Occurrences of {'the word ' * whole_word}{code(part, _SHOWN)} in {code(text, _SHOWN)}"
    return Outcome(f"{reading}, in either case", str(count))


def to_roman(number: int) -> Outcome:
    """Write a number in Roman numerals."""
    if not 1 <= number <= 3999:
        raise ValueError("Roman numerals run from 1 to 3999")
    numeral, rest = "", number
    for letters, value in _NUMERALS.items():
        count, rest = divmod(rest, value)
        numeral += letters * count
    return Outcome(f"{number} in Roman numerals", numeral)


def from_roman(numeral: Annotated[str, Field(pattern="^[MDCLXVImdclxvi]{1,20}$")]) -> Outcome:
    """Read a Roman numeral as a number."""
    numeral = numeral.upper()
    number = sum(_NUMERALS[letters] for letters in re.findall("|".join(_NUMERALS), numeral))
    if to_roman(number).result != numeral:
        raise ValueError(f"{numeral} is not a Roman numeral in standard form")
    return Outcome(f"The Roman numeral {numeral}", str(number))


def regex_extract(
    pattern: Expression, text: Text, want: Literal["all", "first", "count", "whether"] = "all"
) -> Outcome:
    """Extract all matches of a regular expression from a text, or their groups, as Python's re.findall."""
    found = confined.run(confined.matches, pattern, text)
    name, result = {
        "all": ("The matches", _json(found)),
        "first": ("The first match", _json(found[0] if found else None)),
        "count": ("The number of matches", str(len(found))),
        "whether": ("Whether there is a match", "Yes" if found else "No"),
    }[want]
    return Outcome(f"{name} of {code(pattern)} in {code(text, _SHOWN)}", result)


def json_query(document: Text, query: Expression) -> Outcome:
    """Get a value out of a JSON document with a JMESPath query such as users[0].name."""
    found = confined.run(confined.query, query, _parsed(document))
    return Outcome(f"{code(query)} of {code(document, _SHOWN)}", _json(found))


def json_validate(document: Text, schema: Text | None = None) -> Outcome:
    """Check that a text is valid JSON, and that it follows a JSON Schema if one is given."""
    reading = f"Whether {code(document, _SHOWN)} is valid {'under the schema' if schema else 'JSON'}"
    try:
        parsed = _parsed(document)
    except json.JSONDecodeError as error:
        return Outcome(reading, "No", (code(str(error)),))
    faults = confined.run(confined.violations, _parsed(schema), parsed) if schema else []
    return Outcome(reading, "No" if faults else "Yes", tuple(map(code, faults)))


def _parsed(text: str) -> Any:
    def refuse(constant: str) -> None:
        raise json.JSONDecodeError(f"{constant} is not JSON", text, text.find(constant))

    return json.loads(text, parse_constant=refuse)


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
