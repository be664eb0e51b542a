"""Loads the phrase grammar from phrases/*.txt.

    $wrt = wrt | in terms of                    a shorthand
    value:                                      the rules below read a `value`
    gcd of <a:list> => gcd(a)                   a wording, and the tree that it means

A wording has words, `(either | or)`, `[optional]`, `'signs'` and `<slot:kind>`, whose kind is `value`
unless given. Earlier rules win. In a meaning, `_` or an unfilled slot is absent, and `K` is the letter k.
A line that starts with a space continues the one before.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from moot_services.math.tree import Term


class Slot(NamedTuple):
    name: str
    kind: str


class Choice(NamedTuple):
    options: tuple[Wording, ...]


Wording = tuple[frozenset[str] | Slot | Choice, ...]


class Rule(NamedTuple):
    wording: Wording
    meaning: str
    needs: tuple[frozenset[str], ...]
    """The text must have a word from each of these, which rules out most rules at a glance."""


class Grammar(NamedTuple):
    rules: Mapping[str, list[Rule]]
    words: frozenset[str]


_PIECE = re.compile(r"<\w+(?::\w+)?>|'\S+?'(?=[\s|\])]|$)|[()\[\]|]|[^\s()\[\]|]+")


@cache
def grammar() -> Grammar:
    rules: dict[str, list[Rule]] = defaultdict(list)
    shorthands: dict[str, Wording] = {}
    words: set[str] = set()
    kind = ""
    for file in sorted(files(__package__).joinpath("phrases").iterdir(), key=lambda file: file.name):
        for line in re.sub(r"\n +", " ", file.read_text("utf-8")).splitlines():
            if shorthand := re.match(r"(\$\w+) = (.*)", line):
                shorthands[shorthand[1]] = _wording(iter(_PIECE.findall(shorthand[2])), shorthands, words)
            elif re.fullmatch(r"\w+:", line):
                kind = line[:-1]
            elif line and not line.startswith("#"):
                source, meaning = line.split(" => ")
                wording = _wording(iter(_PIECE.findall(source)), shorthands, words)
                rules[kind].append(Rule(wording, meaning, _needs(wording)))
    return Grammar(dict(rules), frozenset(words))


def _wording(pieces: Iterator[str], shorthands: Mapping[str, Wording], words: set[str]) -> Wording:
    """Reads up to the bracket that closes it."""
    options: list[Wording] = [()]
    for piece in pieces:
        if piece in ")]":
            break
        if piece == "|":
            options.append(())
        elif piece == "(":
            options[-1] += _wording(pieces, shorthands, words)
        elif piece == "[":
            options[-1] += (Choice((_wording(pieces, shorthands, words), ())),)
        elif slot := re.fullmatch(r"<(\w+):?(\w*)>", piece):
            options[-1] += (Slot(slot[1], slot[2] or "value"),)
        elif piece.startswith("$"):
            options[-1] += shorthands[piece]
        else:
            words.add(word := piece[1:-1] if piece.startswith("'") else piece)
            options[-1] += (frozenset({word}),)
    if len(options) == 1:
        return options[0]
    single = [option[0] for option in options if len(option) == 1 and isinstance(option[0], frozenset)]
    return (frozenset().union(*single),) if len(single) == len(options) else (Choice(tuple(options)),)


def _needs(wording: Wording) -> tuple[frozenset[str], ...]:
    needs = []
    for item in wording:
        if isinstance(item, frozenset):
            needs.append(item)
        elif isinstance(item, Choice) and all(each := [_needs(option) for option in item.options]):
            needs.append(frozenset().union(*(option[0] for option in each)))
    # Long words are the rare ones.
    return tuple(sorted(needs, key=lambda need: -min(map(len, need))))


def spread(term: Term) -> tuple[Term, ...]:
    return term.args if term.op == "list" else (term,)
