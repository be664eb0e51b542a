"""The statements in a draft, and the sources that back each. Small models seldom cite, so code does."""

import re
from collections.abc import Callable, Mapping

from moot_contracts.values import Source
from moot_runtime.citations import cited, uncited
from moot_runtime.reading.passages import sentences
from moot_runtime.words import share, terms, words

_FENCED = re.compile(r"(^```.*?(?:^```$|\Z))", re.DOTALL | re.MULTILINE)
_LINE = re.compile(r"^([ \t]*(?:(?:[-*+>]|\d{1,3}[.)]) +)*)(?!#)(\S.*)$(?!\n[ |:]*-+[ :]*\|)", re.MULTILINE)
_CITED_AFTER_THE_STOP = re.compile(r"([.!?]) ?((?:\[\d{1,3}\]){1,20})(?=\s|$)")
_END = re.compile(r"(?=[.!?。]?$)")
_DISCLAIMER = re.compile(
    r"\b(?:sources?|passages?|documents?|text|information)\b[^.]{0,40}\b(?:not|n't)\b"
    r"|\b(?:no|not|n't)\b[^.]{0,40}\b(?:information|in the (?:\w+ )?(?:sources?|passages?|text))\b",
    re.IGNORECASE,
)
_MOST_CITED = 3


def rewritten(text: str, change: Callable[[str], str]) -> str:
    """Changes each statement. Headings, table heads, code, lead-ins and questions state nothing."""

    def line(match: re.Match[str]) -> str:
        said = sentences(_CITED_AFTER_THE_STOP.sub(r" \2\1", match[2]))
        kept = [each if each.rstrip("*").endswith((":", "?")) else change(each) for each in said]
        return match[1] + " ".join(filter(None, kept)) if any(kept) else ""

    pieces = _FENCED.split(text)
    pieces[::2] = (re.sub(r"\n{3,}", "\n\n", _LINE.sub(line, piece)) for piece in pieces[::2])
    return "".join(pieces).strip()


def claims_in(text: str) -> list[str]:
    found: dict[str, str] = {}
    rewritten(text, lambda claim: found.setdefault(claim, claim))
    return [claim for claim in found if words(uncited(claim))]


def disclaims(claim: str) -> bool:
    """It only says that the sources are silent."""
    return bool(_DISCLAIMER.search(claim))


def whole(source: Source) -> str:
    return f"{source.title}: {source.text}" if source.text else source.title


def backing(claim: str, sources: Mapping[int, Source]) -> list[int]:
    """The fewest sources that hold most of a claim's words, best first. A bare yes rests on the top two."""
    wanted = terms(uncited(claim))
    if not wanted:
        return list(sources)[:2]
    held = {number: terms(whole(source)) & wanted for number, source in sources.items()}
    own, chosen = cited(claim), list[int]()
    while held and len(chosen) < _MOST_CITED:
        best = max(held, key=lambda number: (len(held[number] & wanted), number in own))
        gain = held.pop(best) & wanted
        if not gain or (chosen and len(gain) < 2 and not any(term.isdigit() for term in gain)):
            break
        chosen.append(best)
        wanted -= gain
    return chosen


def attributed(text: str, sources: Mapping[int, Source]) -> str:
    """Each statement cites what backs it. The writer's own choice stands unless another is plainly better."""

    def coverage(claim: str, numbers: list[int]) -> float:
        return share(terms(claim), terms(" ".join(whole(sources[number]) for number in numbers)))

    def cite(claim: str) -> str:
        bare = uncited(claim).strip()
        if not words(bare) or disclaims(bare):
            return bare
        own, found = [number for number in cited(claim) if number in sources], backing(claim, sources)
        better = not terms(bare) or coverage(bare, found) >= max(0.5, coverage(bare, own) + 0.01)
        marks = "".join(f"[{number}]" for number in (found if better else own))
        return _END.sub(f" {marks}", bare, count=1) if marks else bare

    return rewritten(text, cite)
