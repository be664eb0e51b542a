"""Which of the graph's findings must share the answer with the user's documents."""

import pytest

from moot_contracts.values import Assignment, Confidence, Evidence, Finding, Plan, Source
from moot_runtime import answers


@pytest.mark.parametrize(("guess", "confidence", "rivals"), [(True, 0.9, 2), (False, 0.5, 1)])
def test_the_field_decides_and_not_the_confidence(guess, confidence, rivals):
    found = {
        "assignment": Assignment.model_construct(part=0),
        "status": "answered",
        "sources": (Source(kind="document", title="Guide"),),
    }
    graph = Finding(
        **found, conclusive=True, guess=guess, confidence=Confidence(value=confidence, basis="reading")
    )
    evidence = Evidence.model_construct(
        plan=Plan.model_construct(), findings=(graph, Finding(**found, raw=True))
    )
    assert len(answers.candidates(evidence, 0)) == rivals
