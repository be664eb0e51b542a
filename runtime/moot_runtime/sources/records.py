"""How a source's record changes. Whatever the order of these steps, the highest ticket wins."""

from typing import Literal

from moot_contracts.sources import Change, Revision, SourceRecord

Status = Literal["pending", "ready", "failed", "removed"]


def status(record: SourceRecord) -> Status:
    if record.asked > record.finished:
        return "pending"
    if record.failed > record.applied:
        return "failed"
    return "ready" if record.held else "removed"


def is_foreign(record: SourceRecord, change: Change) -> bool:
    """Whether the name belongs to another file."""
    return bool(record.name) and record.origin != change.origin


def is_decided(record: SourceRecord, change: Change, ticket: int) -> bool:
    return is_foreign(record, change) or record.applied >= ticket or record.failed == ticket


def asked(record: SourceRecord, change: Change, ticket: int) -> SourceRecord:
    if is_foreign(record, change) or ticket <= record.asked:
        return record
    return record.model_copy(update={"name": change.name, "origin": change.origin, "asked": ticket})


def decided(
    record: SourceRecord, change: Change, ticket: int, outcome: Revision | str | None
) -> SourceRecord:
    """`outcome` is the new revision, the reason why there is none, or None for a removal."""
    # The job's own revision, or what an earlier attempt left of it, is erased unless it is the one held.
    stale = {*record.stale, ticket, *([record.held.ticket] if record.held else [])}
    if not is_decided(record, change, ticket):
        record = asked(record, change, ticket)
        if isinstance(outcome, str):
            if ticket > record.failed:
                record = record.model_copy(update={"failed": ticket, "error": outcome})
        else:
            graphed = record.graphed or bool(outcome and outcome.facts)
            record = record.model_copy(update={"held": outcome, "applied": ticket, "graphed": graphed})
    stale.discard(record.held.ticket if record.held else 0)
    return record.model_copy(update={"stale": tuple(sorted(stale))})


def delayed(record: SourceRecord, reason: str) -> SourceRecord:
    return record.model_copy(update={"waiting": reason}) if status(record) == "pending" else record


def finished(record: SourceRecord, change: Change, ticket: int, erased: tuple[int, ...]) -> SourceRecord:
    record = record.model_copy(update={"stale": tuple(t for t in record.stale if t not in erased)})
    if not is_foreign(record, change) and ticket > record.finished:
        record = record.model_copy(update={"finished": ticket, "waiting": None})
    if status(record) == "removed":
        return record.model_copy(update={"name": "", "origin": "", "error": None})
    return record
