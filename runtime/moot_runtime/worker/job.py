"""One delivery of one message to one node."""

import logging
import time
from dataclasses import dataclass
from typing import Any

import nats.errors
from nats.aio.msg import Msg

from moot_contracts import subjects
from moot_contracts.messages import Asked, Ended, Joined, Message, Missed, Result, Task
from moot_contracts.values import Failure
from moot_runtime import answers, flow
from moot_runtime.errors import MootError, OutOfTime, Unreadable
from moot_runtime.log.archive import Archive
from moot_runtime.log.runlog import RunLog
from moot_runtime.log.stream import Record
from moot_runtime.models.pool import Models
from moot_runtime.node import Node
from moot_runtime.observing import logs, metrics, telemetry
from moot_runtime.settings.schema import Delivery
from moot_runtime.step import Step
from moot_runtime.worker import holding
from moot_runtime.worker.endings import Endings, Guard

logger = logging.getLogger(__name__)

_TIMER_SECONDS = 60
_CRASHES_FORGIVEN = 10
"""Deliveries beyond the allowed attempts, for workers that died or shut down with the message in hand."""


@dataclass(frozen=True)
class Workshop:
    """What all the jobs of a process share."""

    log: RunLog
    archive: Archive
    models: Models
    endings: Endings
    timers: holding.Holding
    delivery: Delivery


class _Retry(Exception):
    pass


def _numbers(delivery: Msg) -> list[int]:
    """How often it was delivered, and its sequences in the stream and the consumer. `metadata` is slow."""
    tokens = delivery.reply.split(".")
    return [int(token) for token in (tokens[4:7] if len(tokens) == 9 else tokens[6:9])]


class Job:
    def __init__(self, service: str, node: Node[Any], shop: Workshop, delivery: Msg) -> None:
        self._attempt, sequence, self._delivery = _numbers(delivery)
        self._service = service
        self._node = node
        self._shop = shop
        self._log = shop.log
        self._record = Record(delivery.subject, sequence, delivery.data, delivery.headers or {})
        self._run_id, self._stage = subjects.locate(delivery.subject)
        self._due: float | None = None
        self.worth_holding = False
        """The message is a timer that its run is likely to end before."""

    async def run(self) -> float | None:
        """Returns the seconds until the message should come again, or None when it is dealt with."""
        logs.run_id.set(self._run_id)
        # Work that follows from a run's end is not stopped by the news of that end.
        endings = Endings() if self._stage == Ended.stage else self._shop.endings
        with Guard(endings, self._run_id) as guard:
            try:
                delay = await self._deliver((await self._log.open(self._record)).message, guard)
            except Unreadable as error:
                await self._abandon(error.failure)
                delay = None
            except _Retry:
                delay = self._shop.delivery.backoff * 4 ** min(self._attempt - 1, 3)
            if guard.ended:
                await self._tidy()
            return delay

    async def _deliver(self, message: Message, guard: Guard) -> float | None:
        if self._node.takes and not self._node.takes(message):
            return None
        self._due = self._node.due(message) if self._node.due else None
        wait = 0 if self._due is None else self._due - time.time()
        new = self._is_new(message)
        if not new and not isinstance(message, Ended) and await self._over():
            guard.end()
            return None
        if wait > 0:
            # Back at doubling intervals, so that the timer of a run that has ended is soon let go.
            # If this process dies with it in hand, it must still come back in time.
            self.worth_holding = new and wait > holding.LONGEST + self._shop.delivery.ack_wait
            return min(wait, max(holding.LONGEST, time.time() - message.run.accepted_at))
        if new and isinstance(message, Result) and self._joined_here():
            return None
        stored = None if new and self._due is None else await self._stored_outcome(message)
        if stored and self._due is not None and not flow.follow_ups(stored):
            return None  # a timer that was not needed
        attributes: dict[str, str | int] = {
            "messaging.consumer.group.name": self._service,
            "messaging.message.id": str(self._record.sequence),
            "moot.attempt": self._attempt,
        }
        record = self._record
        with telemetry.messaging("process", self._service, record.subject, record.headers, attributes):
            if output := stored or await self._work(message, guard):
                written = await self._log.write_all(flow.follow_ups(output))
                if any(isinstance(each, Ended) and each.erased for each in (output, *written)):
                    guard.end()
        return None

    def _is_new(self, message: Message) -> bool:
        """No worker has had it, and its run goes on: reading the log would say no more.

        After a worker has gone, nats-server 2.9 may send a message again and count it as the first time. So
        the count is believed only of a young run, where little is lost by doing a step twice.
        """
        first = self._attempt == 1 and not isinstance(message, Ended)
        return first and self._log.recent.vouches_for(message.run)

    def _joined_here(self) -> bool:
        """The job of another result has begun the join, and is not acked before it has seen that through."""
        joined = self._log.recent.copy(subjects.subject(self._run_id, Joined.stage))
        return joined is not None and joined.cause not in (None, self._record.subject)

    async def _over(self) -> bool:
        return await self._log.records.last(flow.terminal(self._run_id)) is not None

    async def _stored_outcome(self, message: Message) -> Message | None:
        subject = None if self._node.to_the_end else flow.outcome(message)
        entry = await self._log.read(subject) if subject else None
        return entry.message if entry else None

    async def _work(self, message: Message, guard: Guard) -> Message | None:
        """Runs the node, and returns what stands in the log in its output's place."""
        step = Step(
            message,
            self._log,
            self._shop.models,
            service=self._service,
            delivery=self._delivery,
            until=self._until(message, time.time()),
            will_retry=self._attempt < self._shop.delivery.attempts,
        )
        try:
            with metrics.step_seconds(self._service).time():
                output = await self._call(message, step, guard)
            outcome = output.finding.status if isinstance(output, Result) else "ok"
        except MootError as error:
            if guard.ended:
                return None
            telemetry.fail(error.code)
            metrics.ERRORS.labels(self._service, error.code).inc()
            if (error.transient and step.will_retry) or isinstance(message, Ended):
                raise _Retry from error
            # Not the message: a back end's error may quote the question, and a log cannot be erased.
            logger.warning("%s gave up on run %s: %s", self._service, self._run_id, error.code)
            output, outcome = await self._give_up(message, error.failure), "failed"
        else:
            if isinstance(output, Result) and output.finding.status == "failed" and output.finding.failure:
                metrics.ERRORS.labels(self._service, output.finding.failure.code).inc()
        if output is None:
            return None
        logger.info("%s wrote %s: %s", self._service, output.stage, outcome)
        return await step.store(output, outcome)

    async def _call(self, message: Message, step: Step, guard: Guard) -> Message | None:
        if self._due is None and self._attempt > self._shop.delivery.attempts + _CRASHES_FORGIVEN:
            raise MootError(f"{self._attempt - 1} workers took this step and none finished it")
        if guard.ended:
            raise OutOfTime
        try:
            return await guard.limit(self._node.handle(message, step), step.until - time.time())
        except MootError, nats.errors.Error:
            raise
        except Exception as error:
            if isinstance(error, TimeoutError) and (guard.ended or time.time() >= step.until):
                raise OutOfTime from None
            logger.exception("%s failed on run %s", self._service, self._run_id)
            raise MootError.unexpected(error) from error

    def _until(self, message: Message, now: float) -> float:
        if self._due is not None:
            return now + _TIMER_SECONDS
        if isinstance(message, Task):
            return message.closes_at
        return now + (message.run.deadline - now) * self._node.share

    async def _give_up(self, message: Message, failure: Failure) -> Message:
        if isinstance(message, Task):
            return message.failed(failure)
        if isinstance(message, Asked) and self._service == flow.CACHE:
            return Missed.of(message)
        stored = [entry.message for entry in await self._log.walk(self._run_id)]
        return answers.salvage(message.run, stored, failure)

    async def _abandon(self, failure: Failure) -> None:
        """A message that cannot be read never will be, so its run ends now."""
        logger.error("%s cannot go on with run %s: %s", self._service, self._run_id, failure.message)
        stored = await self._log.walk(self._run_id)
        if stored and isinstance(asked := stored[0].message, Asked):
            await self._log.write(Ended(run=asked.run, status="failed", failure=failure))

    async def _tidy(self) -> None:
        """If the run was erased, whatever has been written for it since must go too."""
        end = await self._log.records.last(flow.terminal(self._run_id))
        if end and Archive.is_tombstone(end):
            await self._shop.archive.sweep(self._run_id, end.sequence)
