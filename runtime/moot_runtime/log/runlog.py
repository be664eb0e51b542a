"""Messages in the run log, each written once."""

import asyncio
import contextlib
from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

import nats.errors
from nats.aio.client import Client
from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_json

from moot_contracts import subjects
from moot_contracts.hints import CHUNK_STAGE, Chunk
from moot_contracts.messages import STAGES, Asked, Ended, Message
from moot_contracts.values import Conversation, Turn
from moot_runtime import flow
from moot_runtime.errors import Unreadable, describe
from moot_runtime.log.entries import Entries
from moot_runtime.log.recent import Copy, Recent
from moot_runtime.log.records import Records
from moot_runtime.log.stream import Record
from moot_runtime.observing import metrics, telemetry

_TURNS = TypeAdapter(tuple[Turn, ...])
# A conversation rides on up to a dozen messages, so beyond this size it is stored once instead.
_LARGEST_CONVERSATION_INLINE = 16 * 1024


class Entry(NamedTuple):
    sequence: int
    message: Message


SEQUENCE = attrgetter("sequence")


class RunLog:
    def __init__(self, connection: Client) -> None:
        self.records = Records(connection)
        self.cache = Entries(connection)
        self.recent = Recent(connection)
        self._connection = connection

    async def write(self, message: Message, cause: str | None = None) -> Entry:
        """Returns what is stored on the message's subject: this message, or an earlier writer's."""
        subject, copy = message.subject, Copy(to_json(message), message, cause=cause)
        self._keep(subject, copy)
        with telemetry.messaging("send", message.stage, subject):
            sequence = copy.sequence = await self.records.put(subject, copy.data, telemetry.headers())
        if sequence is not None:
            metrics.stored(message)
            return Entry(sequence, message)
        if earlier := await self.read(subject):
            return earlier
        raise Unreadable(f"{subject} was removed while it was being written.")

    async def write_all(self, messages: Sequence[Message]) -> list[Message]:
        if len(messages) < 2:
            return [(await self.write(message)).message for message in messages]
        return [entry.message for entry in await asyncio.gather(*map(self.write, messages))]

    async def read(self, subject: str) -> Entry | None:
        copy = self.recent.copy(subject)
        if copy and copy.sequence and self.recent.vouches_for(copy.message.run):
            return Entry(copy.sequence, copy.message)
        record = await self.records.last(subject)
        return await self.open(record) if record else None

    async def get[M: Message](self, kind: type[M], run_id: str, name: str = subjects.UNNAMED) -> M | None:
        entry = await self.read(subjects.subject(run_id, kind.stage, name))
        return entry.message if entry and isinstance(entry.message, kind) else None

    def recall(self, record: Record) -> Entry | None:
        """What `open` would return, if this process has lately written or read the same."""
        copy = self.recent.copy(record.subject)
        if not copy or copy.data != record.data:
            return None
        copy.sequence = record.sequence
        return Entry(record.sequence, copy.message)

    async def open(self, record: Record) -> Entry:
        if entry := self.recall(record):
            return entry
        data, stage = await self.records.content(record), subjects.locate(record.subject)[1]
        try:
            message = STAGES[stage].model_validate_json(data)
        except ValidationError as error:
            raise Unreadable(f"The run's {stage} message cannot be read: {describe(error)}") from None
        if message.subject != record.subject:
            raise Unreadable(f"The run's {stage} message belongs on {message.subject}, not {record.subject}.")
        self._keep(record.subject, Copy(data, message, record.sequence))
        return Entry(record.sequence, message)

    async def walk(self, run_id: str, known: dict[str, Entry] | None = None) -> list[Entry]:
        """A run's readable messages in log order. `known` spares reads, and gains what is read."""
        known = {} if known is None else known
        # The end is read first, so that all that came before it is sure to be found.
        visited = {flow.terminal(run_id)}
        await self._learn(flow.terminal(run_id), known)
        wave = {subjects.subject(run_id, Asked.stage)}
        while wave:
            if unread := wave - known.keys():
                await asyncio.gather(*(self._learn(subject, known) for subject in unread))
            visited |= wave
            found = [known[subject].message for subject in wave & known.keys()]
            wave = {later for message in found for later in flow.successors(message)} - visited
        return sorted((known[subject] for subject in visited & known.keys()), key=SEQUENCE)

    async def hint(self, run_id: str, chunk: Chunk) -> None:
        if self._connection.is_connected:
            subject = subjects.live(subjects.subject(run_id, CHUNK_STAGE))
            with contextlib.suppress(nats.errors.Error):  # the stored answer fills any gap
                await self._connection.publish(subject, chunk.model_dump_json().encode())

    async def keep(self, run_id: str, turns: Sequence[Turn]) -> Conversation:
        data = _TURNS.dump_json(tuple(turns))
        if len(data) <= _LARGEST_CONVERSATION_INLINE:
            return Conversation(turns=tuple(turns))
        return Conversation(stored=await self.records.bodies.put(run_id, data))

    async def turns(self, conversation: Conversation) -> tuple[Turn, ...]:
        if conversation.stored is None:
            return conversation.turns
        return _TURNS.validate_json(await self.records.bodies.get(conversation.stored))

    def _keep(self, subject: str, copy: Copy) -> None:
        if not isinstance(copy.message, Ended):  # the one message that erasing writes over
            self.recent.keep(subject, copy)

    async def _learn(self, subject: str, known: dict[str, Entry]) -> None:
        try:
            if subject not in known and (entry := await self.read(subject)):
                known[subject] = entry
        except Unreadable:
            return  # The worker that is handed it ends the run and says why.
