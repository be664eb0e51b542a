"""Checks one claim against the sources: by code first, then by the judge model."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from moot_contracts.values import CheckedClaim, Source
from moot_runtime.models.fit import cut
from moot_runtime.step import Step
from moot_runtime.text.citations import cited, uncited
from moot_runtime.text.claims import GOES_BEYOND, backing, disclaims, whole
from moot_runtime.text.words import terms
from moot_services.critic import by_code, by_judge, figures

_PASSAGE_TOKENS = 400
_ASIDE = re.compile(
    r"^\*\*[^*\d]{1,60}(?:\*\*:|:\*\*) *|^Answer: |(?i:(?:according to )?\bsource \d{1,2}\b,? *)"
)
"""A label, or a mention of a source, which no source will hold."""


@dataclass(frozen=True)
class Checker:
    part: int
    question: str
    sources: Mapping[int, Source]
    model: str
    step: Step

    async def check(self, claim: str) -> CheckedClaim:
        numbers = [n for n in cited(claim) if n in self.sources] or backing(claim, self.sources)
        passages = [self.sources[number] for number in numbers]
        evidence = "\n".join(map(whole, passages))

        def result(verdict: str, by: str, reason: str | None = None) -> CheckedClaim:
            return CheckedClaim(
                part=self.part, text=claim, verdict=verdict, by=by, evidence=evidence, reason=reason
            )

        stated, known = _ASIDE.sub("", uncited(claim)), f"{evidence}\n{self.question}"

        def unsettled(by: str, reason: str) -> CheckedClaim:
            if by_code.goes_beyond(stated, known):
                return result("unchecked", "code", GOES_BEYOND)
            return result("unchecked", by, reason)

        if reason := by_code.false_citation(claim, self.sources) or _fault(stated, known, passages):
            return result("unsupported", "code", reason)
        if by_code.quoted(stated, passages):
            return result("supported", "code")
        if disclaims(claim) or not terms(stated):
            return result("unchecked", "code", "It states nothing that a passage could show.")
        if figures.absent(stated, known):
            return unsettled("code", "Its figure may be worked out from those of the source.")
        if not passages:
            return result("unsupported", "code", "No source speaks of this.")
        premise, hypothesis = cut(evidence, _PASSAGE_TOKENS), cut(stated, _PASSAGE_TOKENS)
        match await by_judge.supports(premise, hypothesis, self.model, self.step):
            case True if by_code.goes_beyond(stated, known):
                return result("unchecked", "code", GOES_BEYOND)
            case True:
                return result("supported", "judge")
            case False if len(passages) > 1:
                return unsettled("judge", "It is drawn from several sources, and none states it.")
            case False if not by_code.is_a_phrase_of(stated, evidence):
                return result("unsupported", "judge", "The source does not say so.")
        return unsettled("judge", "The judge model could not tell.")


def _fault(stated: str, known: str, passages: Sequence[Source]) -> str | None:
    if slip := by_code.wrong_arithmetic(stated):
        return slip
    for figure in figures.absent(stated, known):
        if not figures.could_be_derived(figure, stated, known):
            return f"The figure {figure:f} is not in the source."
    absent = by_code.unbacked_names(stated, known, passages)
    return f"The source does not mention {absent[0]}." if absent else None
