"""What research hands in: notes for the merger, a report, or the reason why it has neither."""

from collections.abc import Sequence
from typing import Any

from moot_contracts.messages import Result, Task
from moot_contracts.values import Turn
from moot_runtime.step import Step
from moot_runtime.text.citations import Bibliography
from moot_runtime.text.claims import whole
from moot_runtime.text.markup import escaped, inert
from moot_runtime.text.words import names, terms
from moot_services.research import report
from moot_services.research.needs import only_the_web_knows
from moot_services.research.record import FOR_A_REPORT, FOR_THE_MERGER, Record


async def hand_in(task: Task, record: Record, turns: Sequence[Turn], model: str, step: Step) -> Result:
    reporting = task.run.mode == "research"
    sources = record.evidence(FOR_A_REPORT if reporting else FOR_THE_MERGER)
    if not sources or not (reporting or record.on_the_web or record.covered):
        return _nothing(task, record)
    record.research_summary = report.notes(sources)
    fields: dict[str, Any] = {"sources": sources, "caveat": _caveat(record)}
    if not reporting:
        return task.answered(record.research_summary, raw=True, detail=_detail(record), **fields)
    text, finish = await report.write(record, sources, turns, task.run.sampling, model, step)
    bibliography = Bibliography(sources)
    record.final_report = f"{inert(bibliography.cite(text))}\n\n{bibliography.listed()}"
    return task.answered(text, worded=True, finish=finish, detail=_detail(record), **fields)


def _nothing(task: Task, record: Record) -> Result:
    """A search that could not be made must not pass for one that found nothing."""
    if failure := record.failure:
        return task.failed(failure, detail=_detail(record))
    if task.run.mode != "research" and not (record.on_the_web and _a_model_would_guess(record)):
        return task.declined("Nothing that was found answers this.", detail=_detail(record))
    record.research_summary = report.nothing_found(record)
    return task.answered(record.research_summary, deliberated=True, detail=_detail(record))


def _a_model_would_guess(record: Record) -> bool:
    """No model knows the news, or a name that the web does not."""
    read = terms(" ".join(whole(each.source) for each in record.search_summaries))
    unknown = any(not terms(name) <= read for name in names(record.question, opening=False))
    return unknown or only_the_web_knows(record.question)


def _caveat(record: Record) -> str | None:
    causes = "; ".join(failure.message.rstrip(".") for failure in record.search_failures.values())
    return f"Not every search could be made: {escaped(causes)}." if causes else None


def _detail(record: Record) -> dict[str, Any]:
    return record.model_dump(mode="json")
