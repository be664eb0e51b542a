"""Turns evidence into a run's answer with no model: the last step of every run, and all of a late one."""

from collections.abc import Iterable, Mapping, Sequence

from moot_contracts.messages import Drafted, Ended, Joined, Merge, Message, Planned, Result
from moot_contracts.values import (
    Assignment,
    Critique,
    Evidence,
    Failure,
    Finding,
    Finish,
    Plan,
    Run,
    Section,
    Source,
    Thought,
    ToolCall,
)
from moot_runtime.bounds import bounded
from moot_runtime.errors import OutOfTime
from moot_runtime.text import citations, markup
from moot_runtime.text.claims import mended

_OUT_OF_TIME = OutOfTime().failure
_WORTH = {"supported": 0.9, "unchecked": 0.5}
"""What a claim adds to confidence. Never 1, since a source or a judge can be wrong."""


def parts(plan: Plan) -> range:
    return range(len(plan.parts) or 1)


def called_on(plan: Plan, arrived: Mapping[str, Finding]) -> list[Assignment]:
    """Those that were begun at once, and those that stood by for one that gave no answer."""
    passed = {None} | {name for name, finding in arrived.items() if finding.status != "answered"}
    return [each for each in plan.assignments if each.after in passed]


def gather(plan: Plan, results: Iterable[Result]) -> tuple[Finding, ...]:
    """A finding for every assignment that was called on, in the plan's order, with one run of citations."""
    arrived = {result.name: result.finding for result in results}
    findings, count = [], 0
    for each in called_on(plan, arrived):
        finding = arrived.get(each.id) or Finding(assignment=each, status="missing", failure=_OUT_OF_TIME)
        if finding.sources:
            text = citations.shifted(finding.text, count, len(finding.sources))
            finding, count = finding.model_copy(update={"text": text}), count + len(finding.sources)
        findings.append(finding)
    return tuple(findings)


def sources(evidence: Evidence, part: int | None = None) -> dict[int, Source]:
    """What the findings cite, or those of one part, by number."""
    every = [(finding.assignment.part, source) for finding in evidence.findings for source in finding.sources]
    return {number: source for number, (of, source) in enumerate(every, 1) if part in (None, of)}


def answered(evidence: Evidence, part: int) -> list[Finding]:
    return [f for f in evidence.findings if f.assignment.part == part and f.status == "answered"]


def candidates(evidence: Evidence, part: int) -> list[Finding | Thought]:
    """What could answer a part, best first. An exact result has no rivals."""
    findings = answered(evidence, part)
    if exact := [finding for finding in findings if finding.exact]:
        return [exact[0]]
    own_notes = any(
        f.raw and all(source.kind != "web" for source in f.sources) for f in findings if f.sources
    )
    if conclusive := [f for f in findings if f.conclusive and not (own_notes and f.guess)]:
        return [conclusive[0]]
    texts: list[Finding | Thought] = [*(t for t in evidence.thoughts if t.part == part), *findings]
    if own_notes:
        # No model knows the user's own documents and facts, and a small merger would copy its guess.
        texts = [finding for finding in findings if finding.sources]
    return sorted(texts, key=lambda t: (t.finish != "stop", -t.confidence.value if t.confidence else 0))


def needs_writing(evidence: Evidence, part: int) -> bool:
    found = candidates(evidence, part)
    return len(found) > 1 or any(isinstance(each, Finding) and each.raw for each in found)


def needs_merger(evidence: Evidence) -> bool:
    """The way to the critic is through the merger, too."""
    worded = any(finding.worded for finding in evidence.findings)
    return worded or any(needs_writing(evidence, part) for part in parts(evidence.plan))


def needs_checking(evidence: Evidence, section: Section) -> bool:
    """Any other text is computed, or has nothing but itself to be checked against."""
    found = candidates(evidence, section.part)
    worded = section.origin == "copied" and any(isinstance(f, Finding) and f.worded for f in found)
    return worded or section.origin == "merged"


def best_section(evidence: Evidence, part: int) -> Section | None:
    best = next(iter(candidates(evidence, part)), None)
    if best is None:
        return None
    exact = isinstance(best, Finding) and best.exact
    return Section(part=part, text=best.text, origin="exact" if exact else "copied", finish=best.finish)


def conclude(
    run: Run,
    evidence: Evidence,
    sections: Sequence[Section] | None = None,
    critique: Critique | None = None,
    stalled: tuple[str, Failure] | None = None,
) -> Ended:
    """`stalled` names a later stage that never finished, and why."""
    if whole := next((finding for finding in evidence.findings if finding.verbatim), None):
        return verbatim(run, whole.text, whole.finish, whole.tool_calls)
    if sections is None:
        sections = [s for part in parts(evidence.plan) if (s := best_section(evidence, part))]
    lacking = _lacking(evidence, sections) | dict([stalled] if stalled else [])
    if not sections:
        return _failed(run, lacking)
    exact = len(sections) == len(parts(evidence.plan)) and all(s.origin == "exact" for s in sections)
    critique = critique or Critique(verdict="exact" if exact else "unchecked")
    finishes = {section.finish for section in sections}
    remarks = _remarks(evidence, critique, lacking, exact=exact, late="deadline" in finishes)
    bibliography = citations.Bibliography(list(sources(evidence).values()))
    body = _body(evidence.plan, [_cited(evidence, section, bibliography) for section in sections])
    answer, finish = bounded(
        "\n\n".join([*body, *filter(None, [bibliography.listed()]), *(f"[{r}]" for r in remarks)]),
        "deadline" if "deadline" in finishes else "length" if "length" in finishes else "stop",
        run.sampling,
        counted=len(body[0]) if _from_one_call(evidence) else 0,
    )
    return Ended(
        run=run,
        status="partial" if lacking or "deadline" in finishes else "completed",
        answer=answer,
        finish=finish,
        confidence=_confidence(evidence, critique),
        critique=critique,
        sources=(*bibliography.sources, *bibliography.others),
        missing=tuple(lacking),
    )


def verbatim(run: Run, text: str, finish: Finish, tool_calls: tuple[ToolCall, ...]) -> Ended:
    """A model's reply to the caller's own request, with nothing added."""
    answer, ending = bounded(text, finish, run.sampling, counted=len(text))
    return Ended(
        run=run,
        status="partial" if finish == "deadline" else "completed",
        answer=answer,
        finish=finish if tool_calls else ending,
        critique=Critique(verdict="unchecked"),
        tool_calls=tool_calls,
    )


def salvage(run: Run, messages: Sequence[Message], failure: Failure = _OUT_OF_TIME) -> Ended:
    """Ends a run that cannot go on with the best that its stored messages, in log order, allow."""
    for message in reversed(messages):
        match message:
            case Drafted():
                sections = [mended(section, message.claims) for section in message.sections]
                return conclude(run, message.evidence, sections, stalled=("critic", failure))
            case Merge():
                return conclude(run, message.evidence, stalled=("merger", failure))
            case Joined():
                stage = "thinking" if message.unsure else "merger" if needs_merger(message.evidence) else None
                return conclude(run, message.evidence, stalled=(stage, failure) if stage else None)
    planned = next((message for message in messages if isinstance(message, Planned)), None)
    if planned is None:
        return _failed(run, {"planner": failure})
    findings = gather(planned.plan, (message for message in messages if isinstance(message, Result)))
    return conclude(run, Evidence(plan=planned.plan, findings=findings), stalled=("aggregator", failure))


def _remarks(
    evidence: Evidence, critique: Critique, lacking: dict[str, Failure], *, exact: bool, late: bool
) -> list[str]:
    mended = any(claim.verdict == "unsupported" for claim in critique.claims)
    return [
        *dict.fromkeys(f.caveat for f in evidence.findings if f.caveat and not exact),
        *(["The answer was cut short at the deadline."] if late else []),
        *(["What the sources did not support was removed or marked."] if mended else []),
        *(f"The critic still objects: {markup.escaped(o.reason)}" for o in critique.objections),
        *(f"Missing: {name} ({failure.message.rstrip('.')})." for name, failure in lacking.items()),
    ]


def _from_one_call(evidence: Evidence) -> bool:
    """Whether the answer's body is one reply of a model, which was given the caller's `max_tokens`."""
    plan, found = evidence.plan, candidates(evidence, 0)
    streaming = plan.assignments[-1] if plan.live else None
    by_models = all(
        isinstance(each, Thought)
        or each.assignment == streaming
        or each.assignment.branch.startswith("expert.")
        for each in found
    )
    return by_models and not plan.parts


def _lacking(evidence: Evidence, sections: Sequence[Section]) -> dict[str, Failure]:
    """A branch that declined is missed only if nothing else answered its part."""
    done = {section.part for section in sections}
    return {
        finding.assignment.branch: finding.failure
        for finding in evidence.findings
        if finding.failure and not (finding.status == "declined" and finding.assignment.part in done)
    }


def _failed(run: Run, lacking: dict[str, Failure]) -> Ended:
    names_by_cause: dict[Failure, list[str]] = {}
    for name, failure in lacking.items():
        names_by_cause.setdefault(failure, []).append(name)
    causes = list(names_by_cause) or [Failure(code="no_answer", message="No branch gave an answer.")]
    message = "; ".join(f"{', '.join(names)}: {cause.message}" for cause, names in names_by_cause.items())
    failure = Failure(code=causes[0].code, message=message or causes[0].message)
    return Ended(run=run, status="failed", missing=tuple(lacking), failure=failure)


def _cited(evidence: Evidence, section: Section, bibliography: citations.Bibliography) -> Section:
    """What was written from sources may link to nothing, and cite nothing but them."""
    computed = section.origin == "exact" and not any(
        finding.exact and finding.sources for finding in answered(evidence, section.part)
    )
    if computed or not sources(evidence, section.part):
        return section
    return section.model_copy(update={"text": markup.inert(bibliography.cite(section.text))})


def _body(plan: Plan, sections: Sequence[Section]) -> list[str]:
    """A lone section stays exactly as written, since it may have been streamed already."""
    if not plan.parts:
        return [sections[0].text]
    texts = {section.part: section.text.strip() for section in sections}
    return [f"**{_title(part)}**\n\n{texts.get(i, 'No answer.')}" for i, part in enumerate(plan.parts)]


def _title(part: str) -> str:
    line = " ".join(part.split())
    return (line if len(line) <= 120 else f"…{line[-119:]}").replace("*", r"\*")


def _confidence(evidence: Evidence, critique: Critique) -> float | None:
    """That of the weakest part, if each has one; halved while the answer is disputed."""
    if critique.verdict == "exact":
        return 1
    known = {part: confidence.value for part, confidence in enumerate(evidence.confidences) if confidence}
    for part in {claim.part for claim in critique.claims}:
        worth = [_WORTH.get(claim.verdict, 0) for claim in critique.claims if claim.part == part]
        known[part] = sum(worth) / len(worth)
    if len(known) < len(parts(evidence.plan)):
        return None
    return min(known.values()) / (2 if critique.verdict == "disputed" else 1)
