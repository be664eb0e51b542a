"""Numbered citations such as [2]: moving them between numberings, and listing what they point to."""

import re
from collections.abc import Callable, Sequence

from moot_contracts.values import Source
from moot_runtime.text.markup import code, escaped, outside_code

_CITATION = re.compile(r"( ?)\[([1-9]\d{0,2}(?: ?, ?[1-9]\d{0,2}){0,20})\]")
_REPEATED = re.compile(r"(\[\d+\])\1+")
_NOT_IN_A_LINK = re.compile(r"[\s()<>\\`\[\]\"']")


def cited(text: str) -> list[int]:
    """The numbers that a text cites, in order of first mention."""
    found: dict[int, None] = {}
    renumbered(text, lambda number: found.setdefault(number))
    return list(found)


def renumbered(text: str, new: Callable[[int], int | None]) -> str:
    """A citation for which `new` gives None is removed."""

    def rewrite(match: re.Match[str]) -> str:
        numbers = [new(int(number)) for number in match[2].split(",")]
        kept = "".join(f"[{number}]" for number in numbers if number)
        return kept and match[1] + kept

    return outside_code(text, lambda prose: _REPEATED.sub(r"\1", _CITATION.sub(rewrite, prose)))


def shifted(text: str, by: int, count: int) -> str:
    """For a text whose `count` sources come after `by` others."""
    return renumbered(text, lambda number: number + by if 1 <= number <= count else None)


def uncited(text: str) -> str:
    return renumbered(text, lambda _: None)


class Bibliography:
    """Numbers sources as the answer first cites them. Passages of one page share a number."""

    def __init__(self, available: Sequence[Source]) -> None:
        self._available = available
        self._places: dict[tuple[object, ...], dict[int, Source]] = {}

    def cite(self, text: str) -> str:
        return renumbered(text, self._number)

    @property
    def sources(self) -> tuple[Source, ...]:
        passages = [list(place.values()) for place in self._places.values()]
        return tuple(
            each[0].model_copy(
                update={"text": "\n\n".join(dict.fromkeys(s.text for s in each)), "cited": True}
            )
            for each in passages
        )

    @property
    def others(self) -> list[Source]:
        """Those that were among the evidence, and are not cited."""
        used = {number for place in self._places.values() for number in place}
        return [source for number, source in enumerate(self._available, 1) if number not in used]

    def listed(self) -> str:
        lines = [f"- [{number}] {_described(source)}" for number, source in enumerate(self.sources, 1)]
        return "\n".join(["Sources:", *lines]) if lines else ""

    def _number(self, number: int) -> int | None:
        if not 1 <= number <= len(self._available):
            return None
        source = self._available[number - 1]
        place = source.kind, source.title, source.url, source.file, source.page
        self._places.setdefault(place, {})[number] = source
        return list(self._places).index(place) + 1


def _described(source: Source) -> str:
    title = escaped(source.title)
    if source.url:
        address = _NOT_IN_A_LINK.sub(lambda m: "".join(f"%{b:02X}" for b in m[0].encode()), source.url)
        return f"[{title or escaped(source.url)}]({address})"
    place = source.file and code(source.file) + (f", page {source.page}" if source.page else "")
    return f"{title} ({place})" if title and place and source.title != source.file else place or title
