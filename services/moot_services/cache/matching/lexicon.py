"""The tables of English that the verifier reads: `frames.txt`, `verbs.txt` and `synonyms.txt`."""

import re
from collections import defaultdict
from functools import cache
from importlib.resources import files

from moot_services.cache.matching.tokens import lemma

_SHORTHANDS = {
    "ME": "(?:i|you|we|one|someone|a person)",
    "X": "[^ ,.?!;]\\\\S*(?: [^ ,.?!;]\\\\S*){0,7}?",
}
_CLAUSE_START = r"(?:(?<=^ )|(?<= [,.?!;:] ))"
_CLAUSE_END = r"(?= (?:[,.?!;] |$))"
_IRREGULAR = """
children:child men:man women:woman feet:foot teeth:tooth mice:mouse leaves:leaf knives:knife shelves:shelf
loaves:loaf frozen:freeze using:use used:use uses:use goes:go going:go doing:do dying:die dies:die tying:tie
has:have having:have made:make spoken:speak eaten:eat
one:1 two:2 three:3 four:4 five:5 six:6 seven:7 eight:8 nine:9 ten:10 eleven:11 twelve:12
"""
_BASES = dict(pair.split(":") for pair in _IRREGULAR.split())


def base(word: str) -> str:
    return lemma(_BASES.get(word, re.sub(r"(?<=\w{4})is(?=e$|e[sd]$|ing$|ation$)", "iz", word)))


def reframed(words: list[str]) -> list[str]:
    """With each way of asking replaced by a name for what it asks."""
    text = f" {' '.join(words)} "
    for pattern, replacement in _frames():
        if pattern.search(text):
            text = f" {' '.join(pattern.sub(replacement, text).split())} "
    return text.split()


@cache
def senses() -> dict[str, frozenset[int]]:
    """The lines of the table that each word or phrase is on, by its base form."""
    lines = defaultdict(set)
    for number, line in enumerate([*_lines("verbs.txt"), *_lines("synonyms.txt")]):
        for phrase in line.split(", "):
            lines[" ".join(map(base, phrase.split()))].add(number)
    return {phrase: frozenset(numbers) for phrase, numbers in lines.items()}


def are_synonyms(one: str, other: str) -> bool:
    return bool(senses().get(one, frozenset()) & senses().get(other, frozenset()))


@cache
def _frames() -> list[tuple[re.Pattern[str], str]]:
    frames = []
    for line in _lines("frames.txt"):
        pattern, _, replacement = (part.strip() for part in line.partition("=>"))
        start = _CLAUSE_START if pattern.startswith("^") else "(?<= )"
        pattern = pattern.removeprefix("^").replace("$", _CLAUSE_END)
        for name, meaning in _SHORTHANDS.items():
            pattern = re.sub(rf"\b{name}\b", meaning, pattern)
        frames.append((re.compile(rf"{start}(?:{pattern})(?:(?= )|(?<= ))"), f" {replacement} "))
    return frames


def _lines(name: str) -> list[str]:
    lines = files(__package__).joinpath(name).read_text("utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]
