"""Finds the entities that a question names."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from moot_runtime.graph.facts import Entity, key
from moot_runtime.graph.store import Graph
from moot_runtime.text.words import FUNCTION_WORDS, words
from moot_services.graph import english
from moot_services.graph.likeness import Likeness

MOST_WORDS = 80
_LONGEST_NAME = 24
_WORD = re.compile(r"(?:[^\W_]|[\u0300-\u036f])+|(?<!\S)[^\w\s?,.:;\"'“”‘’()—–-]+(?![^\s?])")
_BEFORE_A_NOUN = re.compile(
    r"\b(?:an?|my|your) (?:(?!(?:of|by|in|on|at|to|for|from|with) )\w+ )?$", re.IGNORECASE
)
_GRAMMAR = (
    english.ASKING | english.ARTICLES | english.BE | english.DO | english.PREPOSITIONS | english.PRONOUNS
)


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    entities: tuple[Entity, ...]
    """All of one name."""
    doubt: float
    """0 for what is written as a name and spelt as the graph has it."""
    marked: bool
    """Whether it stands out from ordinary words."""

    @property
    def name(self) -> str:
        return self.entities[0].name

    @property
    def proper(self) -> bool:
        """The graph writes it with a capital."""
        return any(map(str.isupper, self.name))

    def overlaps(self, other: Mention) -> bool:
        return self.start < other.end and other.start < self.end


def is_cased(text: str) -> bool:
    """Whether its capitals tell names from other words."""
    return any(word[0].islower() for word in text.split()) and not text[1:].islower()


async def mentions(graph: Graph, owner: str, text: str, likeness: Likeness) -> list[Mention]:
    """The likeliest first."""
    spans = list(_spans(text))
    keys = {span: key(text[slice(*span)]) for span in spans}
    by_key: dict[str, dict[str, list[Entity]]] = defaultdict(lambda: defaultdict(list))
    wanted = {*keys.values(), *(f"the{each}" for each in keys.values())}
    for entity in await graph.named(owner, list(wanted)) if spans else ():
        by_key[key(entity.name)][entity.name].append(entity)
    found = []
    for span in spans:
        lacks_article = text[span[0]].isupper() and keys[span] not in by_key
        named = by_key.get(f"the{keys[span]}" if lacks_article else keys[span], {})
        for name in _best_spelt(text, span, list(named)):
            found += _mention(text, span, tuple(named[name]))
    longest = [each for each in found if not any(_swallows(text, other, each) for other in found)]
    common = {each.start for each in longest if not each.proper}
    for at, each in enumerate(longest):
        if not (each.marked or each.start in common) and await _is_rare(text, each, likeness):
            longest[at] = replace(each, marked=True)
    return sorted(longest, key=lambda each: (not each.marked, each.doubt, each.start - each.end))


def _spans(text: str) -> Iterator[tuple[int, int]]:
    each = [word.span() for word in _WORD.finditer(text)]
    for index, (start, _) in enumerate(each if len(each) <= MOST_WORDS else ()):
        for _, end in each[index : index + _LONGEST_NAME]:
            yield start, end


def _best_spelt(text: str, span: tuple[int, int], names: Sequence[str]) -> list[str]:
    """Of names that differ only in their marks, those that are written out. C, C++ and C# are not one."""

    def signs(written: str) -> str:
        return "".join(re.findall(r"(?<=\w)[+#]+$", written))

    after = re.match(r"[+#]*", text[span[1] :])
    asked = text[slice(*span)] + (after[0] if after else "")
    alike = [name for name in names if signs(name) == signs(asked)]
    written = [name for name in alike if name.casefold() in text.casefold()]
    return [name for name in written if len(name) == max(map(len, written))] or alike


def _mention(text: str, span: tuple[int, int], entities: tuple[Entity, ...]) -> list[Mention]:
    start, end = span
    written, name = text[start:end], entities[0].name
    said = _WORD.findall(written.casefold())
    content = [word for word in said if word not in FUNCTION_WORDS]
    quoted = start > 0 and text[start - 1] in "\"“‘'`" and text[end : end + 1] in tuple("\"”’'`")
    capital = is_cased(text) and written != "I" and any(map(str.isupper, written[start == 0 :]))
    marked = quoted or capital or len(content) > 1 or bool(re.search(r"\d|\w[-_/.]\w", written))
    # "a lien" is not "Alien", and "it" is not "It".
    recut = len(said) != len(_WORD.findall(name)) and len(content) < len(said) and " " in written
    grammar = _GRAMMAR.issuperset(said) or (not content and start > 0 and is_cased(text))
    if not marked and (recut or grammar):
        return []
    doubt = 0.0 if name in text else 0.1 if name.casefold() in text.casefold() else 0.15
    return [Mention(start, end, entities, doubt + (0 if content or marked else 0.2), marked)]


def is_common_noun(text: str, mention: Mention) -> bool:
    """As in "a good bedtime story"."""
    return text[mention.start].islower() and bool(_BEFORE_A_NOUN.search(text[: mention.start]))


async def _is_rare(text: str, mention: Mention, likeness: Likeness) -> bool:
    """A name that is no everyday word stands out without its capital, unless it begins a longer one."""
    if is_common_noun(text, mention) or re.match(r" [A-Z]", text[mention.end :]):
        return False
    written = words(text[mention.start : mention.end])
    forms = (written, [english.singular(word) for word in written])
    return not any([await likeness.are_well_known(form) for form in forms])


def _swallows(text: str, longer: Mention, shorter: Mention) -> bool:
    """The longest match wins, unless all it adds is small words that are not written as in its name."""
    if not (longer.start <= shorter.start and shorter.end <= longer.end):
        return False
    added = _WORD.findall(f"{text[longer.start : shorter.start]} {text[shorter.end : longer.end]}".casefold())
    as_named = not longer.doubt or (added == ["the"] and not is_cased(text))
    return bool(added) and (as_named or not FUNCTION_WORDS.issuperset(added))
