"""Checks one claim against the sources: by code first, then by the judge model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from moot_contracts.values import CheckedClaim, Source
from moot_runtime.citations import cited, uncited
from moot_runtime.claims import backing, disclaims, whole
from moot_runtime.models.fit import cut
from moot_runtime.step import Step
from moot_runtime.words import terms
from moot_services.critic import by_code, by_judge

_PASSAGE_TOKENS = 400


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

        if reason := self._fault(claim, evidence, passages):
            return result("unsupported", "code", reason)
        if by_code.quoted(claim, passages):
            return result("supported", "code")
        if disclaims(claim) or not terms(uncited(claim)):
            return result("unchecked", "code", "It states nothing that a passage could show.")
        if by_code.absent_figures(claim, f"{evidence}\n{self.question}"):
            return result(
                "unchecked", "code", "Its figure may have been worked out from those of the source."
            )
        if not passages:
            return result("unsupported", "code", "No source speaks of this.")
        premise, stated = cut(evidence, _PASSAGE_TOKENS), cut(uncited(claim), _PASSAGE_TOKENS)
        match await by_judge.supports(premise, stated, self.model, self.step):
            case True:
                return result("supported", "judge")
            case False if len(passages) == 1:
                return result("unsupported", "judge", "The source does not say so.")
            case False:
                return result("unchecked", "judge", "It is drawn from several sources, and none states it.")
        return result("unchecked", "judge", "The judge model could not tell.")

    def _fault(self, claim: str, evidence: str, passages: Sequence[Source]) -> str | None:
        known = f"{evidence}\n{self.question}"
        if reason := by_code.false_citation(claim, self.sources) or by_code.wrong_arithmetic(claim):
            return reason
        for figure in by_code.absent_figures(claim, known):
            if not by_code.could_be_derived(figure, claim, known):
                return f"The figure {figure:f} is not in the source."
        absent = by_code.absent_names(claim, known)[by_code.names_the_subject(claim, passages) :]
        return f"The source does not mention {absent[0]}." if absent else None
