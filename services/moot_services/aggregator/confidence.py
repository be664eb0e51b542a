"""How sure the findings for one part are. The length of an answer plays no part."""

import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import combinations
from typing import NamedTuple

from moot_contracts.values import Confidence, Finding
from moot_runtime.text.figures import numbers_in

_MARKED = re.compile(r"(?:\banswer(?: is\b:?|:)|\\boxed)[\s*]*(.{1,200})", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[.!?]\s|\n")
_WORD = re.compile(r"[^\W\d_]+")
_DENIALS = frozenset({"no", "not", "never", "cannot", "false", "t"})
_FILLER = frozenset(
    {"a", "an", "the", "is", "are", "was", "it", "of", "in", "on", "to", "by", "and", "so", "s"}
)


class _Said(NamedTuple):
    figures: set[Decimal]
    words: set[str]


def assess(question: str, findings: Sequence[Finding]) -> Confidence | None:
    """`findings` are those that answered, in the plan's order."""
    if any(finding.exact for finding in findings):
        return Confidence(value=1, basis="exact")
    if not findings or findings[0].confidence is None:
        # The leading branch is one that does not rate its answers, as for a poem.
        return _agreement(question, findings) if all(f.confidence is None for f in findings) else None
    own = [finding.confidence for finding in findings if finding.confidence]
    measured = [confidence for confidence in own if confidence.basis != "stated"]
    signs = [
        sign for sign in (_agreement(question, findings), max(measured, key=_value, default=None)) if sign
    ]
    if not signs:
        return max(own, key=_value)
    basis = "+".join(dict.fromkeys(sign.basis for sign in signs))
    return Confidence(value=sum(map(_value, signs)) / len(signs), basis=basis)


def _value(confidence: Confidence) -> float:
    return confidence.value


def _agreement(question: str, findings: Sequence[Finding]) -> Confidence | None:
    """The share of pairs that reach the same conclusion, among the pairs that can be compared."""
    if len(findings) < 2:
        return None
    asked = _read(question)
    conclusions = map(_read, filter(None, (_conclusion(finding.text) for finding in findings)))
    verdicts = [_same(asked, a, b) for a, b in combinations(conclusions, 2)]
    judged = [verdict for verdict in verdicts if verdict is not None]
    return Confidence(value=sum(judged) / len(judged), basis="agreement") if judged else None


def _conclusion(text: str) -> str | None:
    """What a text marks as its answer, or its only sentence. An essay has nothing that code can compare."""
    if marked := _MARKED.findall(text):
        return _SENTENCE_END.split(marked[-1])[0]
    return None if _SENTENCE_END.search(text.strip()) else text


def _read(text: str) -> _Said:
    return _Said(numbers_in(text), set(_WORD.findall(text.casefold())) - _FILLER)


def _same(asked: _Said, a: _Said, b: _Said) -> bool | None:
    given = asked.figures
    figures = a.figures - given or a.figures, b.figures - given or b.figures
    if figures[0] - given and figures[1] - given:
        return figures[0] <= figures[1] or figures[1] <= figures[0]
    if a.words.isdisjoint(_DENIALS) != b.words.isdisjoint(_DENIALS):
        return False
    if all(new := (a.words - asked.words, b.words - asked.words)):
        return len(new[0] & new[1]) * 2 >= min(map(len, new))
    return True if a.words == b.words and figures[0] == figures[1] else None
