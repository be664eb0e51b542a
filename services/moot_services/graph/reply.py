"""Writes the answer: the entities, the facts behind each, and how the question was read."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from moot_contracts.values import Source
from moot_runtime.graph.facts import Fact, spelt_out
from moot_runtime.text.markup import escaped
from moot_services.graph import remarks
from moot_services.graph.readings import Guess, Reading

_MOST_CITED = 50
_MOST_STARTS = 5
_NAME = re.compile(r"^(?:- |Yes: )?\*\*(.+?)\*\*(?: \[.*)?$", re.MULTILINE)


@dataclass(frozen=True)
class Written:
    text: str
    sources: tuple[Source, ...]
    detail: dict[str, Any]


def write(
    reading: Reading, most: int, doubted: Sequence[str], identity: Sequence[Fact] | None = None
) -> Written:
    """`doubted` holds the words of the question that the walk could not take into account.

    `identity` is given if the name may have been meant otherwise: the facts that say which entity this is.
    """
    proposed = {entity.id for entity in reading.proposed.entities} if reading.proposed else set()
    holds = reading.confirms
    place = reading.place.only(proposed) if holds else reading.place
    ids = {entity.name: id_ for id_, entity in place.entities.items()}
    paths = {name: place.facts_behind(ids[name]) for name in place.names[:most]}
    cited = list(dict.fromkeys(fact for path in list(paths.values())[:_MOST_CITED] for fact in path))
    numbers = {fact: f"[{number}]" for number, fact in enumerate(cited, 1)}
    items = [
        f"**{escaped(name)}** {''.join(numbers[fact] for fact in path) if at < _MOST_CITED else ''}".rstrip()
        for at, (name, path) in enumerate(paths.items())
    ]
    listed = "\n".join(f"- {item}" for item in items) if len(items) > 1 else items[0]
    truncated = not holds and (place.truncated or len(ids) > most)
    total = f"at least {len(ids):,}" if place.truncated else f"{len(ids):,}"
    paragraphs = [
        *(remarks.LEFT_ASIDE.format(escaped(word)) for word in doubted),
        remarks.BEST_FIT if reading.resembles else "",
        f"Yes: {listed}" if holds else _opening(reading, total) + listed,
        remarks.CUT.format(f"{len(paths):,}", total) if truncated else "",
        "" if identity is None else _which(reading.mention.name, identity),
        remarks.PATH.format(_route(reading)),
        _taken(reading.guess) if reading.guess and not reading.guess.slight else "",
    ]
    detail = {
        "entities": _starts(reading),
        "relations": [way._asdict() for way in place.path],
        "answers": list(paths),
        "paths": [[_stated(fact) for fact in path] for path in paths.values()],
        "count": len(ids),
        "truncated": truncated,
        "unchecked": list(doubted),
        **({"holds": holds} if proposed else {}),
    }
    return Written("\n\n".join(filter(None, paragraphs)), tuple(map(_source, cited)), detail)


def as_notes(name: str, facts: Sequence[Fact]) -> Written:
    text = "\n".join(f"- {escaped(sentence(fact))} [{number}]" for number, fact in enumerate(facts, 1))
    nothing: dict[str, Any] = {key: [] for key in ("relations", "answers", "paths", "unchecked")}
    detail = {"entities": [name], "count": 0, "truncated": False, **nothing}
    return Written(text, tuple(map(_source, facts)), detail)


def names_in(text: str) -> list[str] | None:
    """The entities of an earlier answer: none if its list was cut, and None if it is not the graph's."""
    if remarks.opening(remarks.PATH) not in text:
        return None
    found = [] if remarks.opening(remarks.CUT) in text else _NAME.findall(text)
    return [re.sub(r"\\(.)|`", r"\1", name) for name in found]


def _opening(reading: Reading, total: str) -> str:
    if reading.proposed:
        return f"The graph does not say so of {escaped(reading.proposed.name)}. It has:\n\n"
    return f"The graph has {total}:\n\n" if reading.wording.form == "count" else ""


def _which(name: str, identity: Sequence[Fact]) -> str:
    known = f" They also say: {'; '.join(escaped(sentence(fact)) for fact in identity)}." if identity else ""
    return remarks.NAMESAKE.format(escaped(name), known)


def _starts(reading: Reading) -> list[str]:
    return sorted({entity.name for entity in reading.mention.entities})


def _route(reading: Reading) -> str:
    starts = _starts(reading)
    route = ", ".join(map(escaped, starts[:_MOST_STARTS])) + ", and others" * (len(starts) > _MOST_STARTS)
    for way in reading.place.path:
        route += f" {'→' if way.forward else '←'} *{escaped(_relation(way.relation))}*"
    return route + (", leaving out the start" if reading.place.besides_start else "")


def _taken(guess: Guess) -> str:
    return remarks.TAKEN.format(escaped(guess.word), escaped(_relation(guess.way.relation)))


def _relation(name: str) -> str:
    return " ".join(spelt_out(name)) or name


def _stated(fact: Fact) -> dict[str, Any]:
    return {name: value for name, value in fact._asdict().items() if value not in ("", None)}


def sentence(fact: Fact) -> str:
    return f"{fact.subject} {_relation(fact.relation)} {fact.object}"


def _source(fact: Fact) -> Source:
    return Source(kind="fact", title=sentence(fact), file=fact.source, page=fact.page, text=fact.passage)
