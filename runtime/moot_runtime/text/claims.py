"""The statements in a draft, and the sources that back each. Small models seldom cite, so code does."""

import re
from collections.abc import Callable, Mapping, Sequence

from moot_contracts.values import CheckedClaim, Section, Source
from moot_runtime.reading.passages import sentences
from moot_runtime.text.citations import cited, uncited
from moot_runtime.text.words import share, terms, words

_FENCED = re.compile(r"(^[ \t]*```.*?(?:^[ \t]*```$|\Z))", re.DOTALL | re.MULTILINE)
_LINE = re.compile(r"^([ \t]*(?:(?:[-*+>]|#+|\d{1,3}[.)]) +)*)(\S.*)$(?!\n[ |:]*-+[ :]*\|)", re.MULTILINE)
_CITED_AFTER_THE_STOP = re.compile(r"([.!?]) ?((?:\[\d{1,3}\]){1,20})(?=\s|$)")
_END = re.compile(r"(?=[.!?。:]?$)")
_TEXTS = r"(?:sources?|passages?|documents?|text|information (?:provided|given))"
_DISCLAIMER = re.compile(
    rf"\b{_TEXTS}(?: provided| given)? (?:do|does|did)(?: not|n't) (?:\w+ly )?"
    r"(?:say|state|mention|contain|specify|provide|give|include|hold|answer)\b"
    rf"|\b(?:no|not enough) information (?:on|about|in|to)\b"
    rf"|\bnot (?:\w+ly )?(?:mentioned|stated|specified|given|provided|found) in the (?:\w+ )?{_TEXTS}\b",
    re.IGNORECASE,
)
_FIGURE = re.compile(r"(?<!\[)\d{2}")
"""One digit may only count the items that follow."""
MARK = "*(not supported by the sources)*"
MARK_IN_PART = "*(not all of this was found in the sources)*"
GOES_BEYOND = "Much of what it says is in no source."
"""The reason of an unchecked claim that the reader must be warned of."""
_MOST_CITED = 3
_SHORT = 5


def rewritten(text: str, change: Callable[[str], str]) -> str:
    """Changes each statement. Headings and lead-ins state only figures; table heads and code, nothing."""

    def line(match: re.Match[str]) -> str:
        said = sentences(_CITED_AFTER_THE_STOP.sub(r" \2\1", match[2]))
        heading = "#" in match[1] or bool(re.fullmatch(r"\*\*[^*.]+\*\*", match[2]))
        kept = [change(each) if _states(each, heading=heading) else each for each in said]
        return match[1] + " ".join(filter(None, kept)) if any(kept) else ""

    pieces = _FENCED.split(text)
    pieces[::2] = (re.sub(r"\n{3,}", "\n\n", _LINE.sub(line, piece)) for piece in pieces[::2])
    return "".join(pieces).strip()


def _states(sentence: str, *, heading: bool) -> bool:
    end = sentence.rstrip("*")[-1:]
    return end != "?" and (bool(_FIGURE.search(sentence)) or not (heading or end == ":"))


def mended(section: Section, claims: Sequence[CheckedClaim]) -> Section:
    """What code has shown to be wrong goes, unless it is all there is. A judge may err, so that is marked."""
    own = {claim.text: claim for claim in claims if claim.part == section.part}
    failed = {text: claim for text, claim in own.items() if claim.verdict == "unsupported"}
    beyond = {text for text, claim in own.items() if claim.reason == GOES_BEYOND}
    if not (failed or beyond):
        return section

    def mend(text: str) -> str:
        if text in beyond:
            return f"{text} {MARK_IN_PART}"
        if text not in failed:
            return text
        return "" if failed[text].by == "code" and len(failed) < len(own) else f"{uncited(text)} {MARK}"

    return section.model_copy(update={"text": rewritten(section.text, mend)})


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

    said: set[str] = set()

    def cite(claim: str) -> str:
        bare = uncited(claim).strip()
        if bare in said and len(words(bare)) > _SHORT:  # a small model can fall into a loop
            return ""
        said.add(bare)
        if not words(bare) or disclaims(bare):
            return bare
        own, found = [number for number in cited(claim) if number in sources], backing(claim, sources)
        better = not terms(bare) or coverage(bare, found) >= max(0.5, coverage(bare, own) + 0.01)
        marks = "".join(f"[{number}]" for number in (found if better else own))
        return _END.sub(f" {marks}", bare, count=1) if marks else bare

    return rewritten(text, cite)
