"""What the routes do with runs, whichever protocol they speak."""

import hashlib
import time
import uuid
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Annotated

import nats.errors
from fastapi import Depends, Request
from pydantic_core import to_json

from moot_contracts import subjects
from moot_contracts.messages import Asked, Ended, Task
from moot_contracts.state import RunState
from moot_contracts.values import Mode, Run, Turn
from moot_gateway.admission import Admission
from moot_gateway.caching import lookup_for
from moot_gateway.requests import Asking
from moot_gateway.routing import route
from moot_gateway.watching import Watch, Watches
from moot_runtime.errors import Refused
from moot_runtime.flow import RESEARCH
from moot_runtime.host import Host
from moot_runtime.log.index import Index
from moot_runtime.observing import logs, telemetry

RUN_HEADER = "x-moot-run-id"


class Desk:
    """One for each gateway."""

    def __init__(self, host: Host) -> None:
        self.host = host
        self.index = Index(host.connection)
        self.admission = Admission(host)
        self.watches = Watches(host.log, self.admission.observe)
        self.closing = False

    async def listen(self) -> None:
        """To all but tasks, whose names have a dot. They are a third of the traffic, and say nothing new."""
        await self.host.connection.subscribe(subjects.live(subjects.pattern("*")), cb=self.watches.hear)

    @asynccontextmanager
    async def hearing_tasks(self, run_id: str) -> AsyncIterator[None]:
        tasks = subjects.live(subjects.subject(run_id, Task.stage, ">"))
        subscription = await self.host.connection.subscribe(tasks, cb=self.watches.hear)
        try:
            yield
        finally:
            with suppress(nats.errors.Error):
                await subscription.unsubscribe()


@dataclass(frozen=True)
class Caller:
    """The desk as one request sees it: with only its owner's runs."""

    desk: Desk
    owner: str
    cleanup: AsyncExitStack
    """Unwound when the response has been sent."""
    cache_control: str = ""

    async def ask(self, question: Asking, mode: Mode, key: str | None = None) -> tuple[Run, Watch]:
        """Once this returns, the run is stored and will end. The same `key` gives the same run."""
        if mode == "research" and RESEARCH in question.without:
            raise Refused(400, "invalid_request", "Research mode cannot do without research.", "without")
        mode, turns = route(question.turns(), question.demands(), mode)
        await self._check_left_out(question.without)
        run_id = uuid.uuid4().hex if key is None else _digest(f"{self.owner} {key}")
        fingerprint = (
            "" if key is None else _digest(question.model_dump_json(exclude={"wait"}, exclude_defaults=True))
        )
        watch = self.watch(run_id)
        asked = await self._earlier(run_id) if key is not None else None
        if asked is None:
            await self.desk.admission.admit(run_id, size_of(turns))
            try:
                asked = await self._store(watch, question, mode, turns, fingerprint)
            except BaseException:
                self.desk.admission.release(run_id)
                raise
        if asked.fingerprint != fingerprint:
            raise Refused(
                409, "idempotency_conflict", "This Idempotency-Key was used for a different request."
            )
        return asked.run, watch

    def watch(self, run_id: str) -> Watch:
        logs.run_id.set(run_id)
        return self.cleanup.enter_context(self.desk.watches.open(run_id))

    async def find(self, run_id: str, *, even_erased: bool = False) -> Run:
        log = self.desk.host.log
        ended = await log.get(Ended, run_id)
        found = ended or await log.get(Asked, run_id)
        if not found or found.run.owner != self.owner or (ended and ended.erased and not even_erased):
            raise no_such_run(run_id)
        return found.run

    async def state(self, run_id: str, watch: Watch | None = None) -> RunState | None:
        return await self.desk.host.archive.state(self.owner, run_id, watch.known if watch else None)

    async def _check_left_out(self, without: list[str]) -> None:
        if not without:
            return
        experts = {f"expert.{name}" for name in self.desk.host.settings.enabled_experts}
        branches = experts | (await self.desk.host.roster.offers()).keys()
        if not branches.issuperset(without) or experts.issubset(without):
            message = f"`without` must leave an expert, and name only these: {', '.join(sorted(branches))}."
            raise Refused(400, "invalid_request", message, "without")

    async def _earlier(self, run_id: str) -> Asked | None:
        ended = await self.desk.host.log.get(Ended, run_id)
        if ended and ended.erased:
            raise Refused(410, "run_erased", "The run of this Idempotency-Key was erased.")
        return await self.desk.host.log.get(Asked, run_id)

    async def _store(
        self, watch: Watch, question: Asking, mode: Mode, turns: list[Turn], fingerprint: str
    ) -> Asked:
        host, now = self.desk.host, time.time()
        deadline = now + (question.deadline_seconds or getattr(host.settings.deadlines, mode))
        run = Run(
            id=watch.run_id,
            owner=self.owner,
            mode=mode,
            accepted_at=now,
            deadline=deadline,
            sampling=question.sampling(),
        )
        # Indexed first: a listing can skip a run that was never stored, but cannot find one never indexed.
        await self.desk.index.add(self.owner, run.id)
        conversation = await host.log.keep(run.id, turns)
        entry = await host.log.write(
            Asked(
                run=run,
                conversation=conversation,
                without=tuple(question.without),
                fingerprint=fingerprint,
                trace_id=telemetry.trace_id(run.id),
                lookup=await lookup_for(run, self.cache_control, host),
            )
        )
        watch.known[entry.message.subject] = entry
        assert isinstance(entry.message, Asked)
        if conversation.stored and conversation != entry.message.conversation:  # a twin request won
            await host.log.records.bodies.delete(conversation.stored, overwrite=True)
        return entry.message


def size_of(turns: list[Turn]) -> int:
    return len(to_json(turns))


def no_such_run(run_id: str) -> Refused:
    return Refused(
        404, "run_not_found", f"There is no run {run_id}. It may have been erased, or have expired."
    )


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


async def _caller(request: Request) -> Caller:
    cache_control = ",".join(request.headers.getlist("cache-control"))
    return Caller(request.app.state.desk, request.state.owner, request.state.cleanup, cache_control)


Calling = Annotated[Caller, Depends(_caller)]
