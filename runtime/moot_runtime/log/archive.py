"""Whole runs: reading one's state, and rating, cancelling, erasing or expiring it."""

import asyncio
import contextlib
import time

from moot_contracts import subjects
from moot_contracts.messages import Asked, Began, Ended, Joined, Message, Missed, Planned, Rated, Result, Task
from moot_contracts.state import QUERY_IN_SUMMARY, SNAPSHOT_STAGE, RunState, RunSummary, Snapshot
from moot_contracts.values import Run, Sampling
from moot_runtime import flow
from moot_runtime.errors import Unreadable
from moot_runtime.log.fold import fold
from moot_runtime.log.runlog import SEQUENCE, Entry, RunLog
from moot_runtime.log.stream import Record
from moot_runtime.models.seam import query_of

_TOMBSTONE = "Moot-Tombstone"
# A snapshot written while its run is being removed would stay for ever.
_NO_SNAPSHOT_NEAR_EXPIRY = 60


class Archive:
    def __init__(self, log: RunLog, retention: float) -> None:
        self._log = log
        self._records = log.records
        self._retention = retention

    @staticmethod
    def is_tombstone(record: Record) -> bool:
        return _TOMBSTONE in record.headers

    def expiry(self, run: Run) -> float:
        return max(run.accepted_at + self._retention, run.deadline)

    async def state(self, owner: str, run_id: str, known: dict[str, Entry] | None = None) -> RunState | None:
        """None if the run is unknown, erased or somebody else's.

        `known` holds what a caller that follows the run has heard. With it no snapshot is stored, since few
        runs are ever read again.
        """
        with contextlib.suppress(Unreadable):  # a body went while it was being read: the run is going too
            snapshot = await self._snapshot(owner, run_id, known)
            if snapshot.state and snapshot.conversation:
                turns = await self._log.turns(snapshot.conversation)
                return snapshot.state.model_copy(update={"messages": turns, "query": query_of(turns)})
            return snapshot.state
        return None

    async def summary(self, owner: str, run_id: str) -> RunSummary | None:
        with contextlib.suppress(Unreadable):
            if state := (await self._snapshot(owner, run_id, None)).state:
                shown = {name: getattr(state, name) for name in RunSummary.model_fields}
                return RunSummary(**shown | {"query": state.query[:QUERY_IN_SUMMARY]})
        return None

    async def cancel(self, run: Run) -> None:
        await self._log.write(Ended(run=run, status="cancelled"))

    async def rate(self, run: Run, *, good: bool) -> None:
        """A bad answer leaves the cache, whether this run wrote it or was given it."""
        await self._log.write(Rated(run=run, good=good))
        end = await self._records.last(flow.terminal(run.id))
        if end and self.is_tombstone(end):
            await self.sweep(run.id, end.sequence)
        elif not good:
            for kind in (Missed, Ended):
                await self._evict(await self._log.get(kind, run.id))

    async def erase(self, run: Run) -> None:
        """Cancels the run and deletes all of it but two tombstones, which late writers run into."""
        bare = run.model_copy(update={"sampling": Sampling()})
        await self._bury(flow.terminal(run.id), Ended(run=bare, status="cancelled", erased=True))
        await self._bury(_snapshot_subject(run.id), Snapshot(owner=run.owner))
        asked = await self._records.last(subjects.subject(run.id, Asked.stage))
        await self.sweep(run.id, asked.sequence if asked else 1)

    async def sweep(self, run_id: str, start: int) -> None:
        """Overwrites what an erased run has in the log from that sequence on."""
        found = [record async for record in self._records.scan(f"{subjects.LOG}.{run_id}.>", start)]
        # Newest first: if this is interrupted, the question is still there to start again from.
        for record in reversed(found):
            if not self.is_tombstone(record):
                await self._delete(record, overwrite=True)

    async def expire(self, run_id: str) -> None:
        """Removes a finished run. Its end goes last, since that is what brings a retry back here."""
        messages = [entry.message for entry in await self._log.walk(run_id)]
        places = {_snapshot_subject(run_id), subjects.subject(run_id, Asked.stage)}
        places |= {subjects.subject(run_id, Rated.stage, verdict) for verdict in ("good", "bad")}
        places |= {later for message in messages for later in flow.successors(message)}
        places |= {subjects.subject(run_id, Began.stage, m.name) for m in messages if isinstance(m, Task)}
        found = filter(None, await asyncio.gather(*map(self._records.last, places)))
        for record in sorted(found, key=lambda record: -record.sequence):
            await self._delete(record, overwrite=False)
        while end := await self._records.last(flow.terminal(run_id)):
            await self._delete(end, overwrite=False)

    async def _snapshot(self, owner: str, run_id: str, known: dict[str, Entry] | None) -> Snapshot:
        """The stored one, else one folded now, which is stored if the run has ended."""
        nothing, followed = Snapshot(owner=owner), bool(known)
        if not followed and (record := await self._records.last(_snapshot_subject(run_id))):
            stored = Snapshot.model_validate_json(await self._records.content(record))
            return stored if stored.owner == owner else nothing
        messages = await self._messages(run_id, known or {})
        asked = messages[0] if messages else None
        if not isinstance(asked, Asked) or asked.run.owner != owner:
            return nothing
        if any(isinstance(message, Ended) and message.erased for message in messages):
            return nothing
        state = fold(asked, await self._log.turns(asked.conversation), messages)
        snapshot = Snapshot(owner=owner, state=state)
        if asked.conversation.stored:
            lean = state.model_copy(update={"messages": (), "query": state.query[:QUERY_IN_SUMMARY]})
            snapshot = Snapshot(owner=owner, state=lean, conversation=asked.conversation)
        if (
            not followed
            and state.status != "running"
            and time.time() < self.expiry(asked.run) - _NO_SNAPSHOT_NEAR_EXPIRY
        ):
            await self._records.put(_snapshot_subject(run_id), snapshot.model_dump_json().encode())
        return snapshot

    async def _messages(self, run_id: str, known: dict[str, Entry]) -> list[Message]:
        end = known.get(flow.terminal(run_id))
        whole = end and self._log.recent.has_heard(end.message.run) and _is_plain(run_id, known)
        entries = sorted(known.values(), key=SEQUENCE) if whole else await self._log.walk(run_id, known)
        return [entry.message for entry in entries]

    async def _evict(self, message: Message | None) -> None:
        """Removes the cache's entry that a miss made, or that a hit used."""
        if isinstance(message, Ended) and message.match:
            message = await self._log.get(Missed, message.match.run)
        if isinstance(message, Missed) and message.filing:
            await self._log.cache.remove(message.filing.key, message.run.id)

    async def _bury(self, subject: str, tombstone: Ended | Snapshot) -> None:
        data = tombstone.model_dump_json().encode()
        while not ((last := await self._records.last(subject)) and self.is_tombstone(last)):
            await self._records.put(subject, data, {_TOMBSTONE: "1"}, after=last.sequence if last else 0)

    async def _delete(self, record: Record, *, overwrite: bool) -> None:
        stage = subjects.locate(record.subject)[1]
        # A hit that merely expires says nothing against the answer that it was given.
        if stage == Missed.stage or (stage == Ended.stage and overwrite):
            with contextlib.suppress(Unreadable):
                await self._evict((await self._log.open(record)).message)
        if stage == Asked.stage:
            asked = (await self._log.open(record)).message
            if isinstance(asked, Asked) and asked.conversation.stored:
                await self._records.bodies.delete(asked.conversation.stored, overwrite=overwrite)
        await self._records.delete(record, overwrite=overwrite)


def _is_plain(run_id: str, known: dict[str, Entry]) -> bool:
    """The plan and the results are all there, and no branch stood in: that step is told only on its task."""
    joined = known.get(subjects.subject(run_id, Joined.stage))
    if not (
        joined and isinstance(joined.message, Joined) and subjects.subject(run_id, Planned.stage) in known
    ):
        return False
    return all(
        finding.status == "answered"
        and subjects.subject(run_id, Result.stage, finding.assignment.id) in known
        for finding in joined.message.evidence.findings
    )


def _snapshot_subject(run_id: str) -> str:
    return subjects.subject(run_id, SNAPSHOT_STAGE)
