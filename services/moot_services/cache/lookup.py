"""One run's visit to the cache: the same text, then a twin in flight, then another wording."""

import asyncio
import contextlib
import time
from collections.abc import Sequence
from dataclasses import dataclass

from moot_contracts.messages import Asked, Ended, Held, Missed, Planned
from moot_contracts.values import Filing, Lookup, Turn
from moot_runtime.errors import Unreachable, Unreadable
from moot_runtime.log.entries import Holder
from moot_runtime.models.seam import query_of
from moot_runtime.node import Resources
from moot_runtime.step import Step
from moot_services.cache import kept, policy
from moot_services.cache.kept import Kept
from moot_services.cache.matching.verifier import LEAST_SIMILARITY, asks_the_same, may_be_reworded
from moot_services.cache.neighbours import Neighbours

_SHARE_FOR_WAITING = 0.25
"""Of the run's time, so that it can still go on alone."""
_MARGIN = 0.15
"""Of the time allowed and at most a second, so that the reply is stored before the planner takes over."""
_LONGEST_POLL = 0.1


def matches_by_meaning(turns: Sequence[Turn]) -> bool:
    """A follow-up reworded after the very same turns is a user asking for a different answer."""
    spoken = [turn for turn in turns if turn.role != "system"]
    return len(spoken) == 1 and may_be_reworded(spoken[0].content)


@dataclass
class Inquiry:
    asked: Asked
    lookup: Lookup
    turns: Sequence[Turn]
    filing: Filing
    step: Step
    resources: Resources
    neighbours: Neighbours

    def __post_init__(self) -> None:
        self._log, self._settings = self.step.log, self.resources.settings
        self._question = query_of(self.turns)
        self._until = _short_of(self.lookup.by, self.asked.run.accepted_at)
        self._held = False

    async def outcome(self) -> Ended | Missed:
        run, key, reads = self.asked.run, self.filing.key, self.lookup.max_age != 0
        while True:
            holder = await self._log.cache.get(key)
            if holder and holder.entry.run == run.id:  # an earlier delivery got this far
                return Missed.of(self.asked, self.filing)
            if reads and holder:
                ended = await self._log.get(Ended, holder.entry.run)
                if not ended and time.time() < holder.entry.deadline:
                    ended = await self._wait_for(holder)
                    if not ended:
                        return Missed.of(self.asked)
                if found := await self._serving(ended):
                    return self._in_time(found.answer_to(run, self._question))
            if reads and not self._held and (answer := await self._by_meaning()):
                return self._in_time(answer)
            if not self.lookup.store:
                return Missed.of(self.asked)
            if await self._log.cache.take(key, run, holder):
                return Missed.of(self.asked, self.filing)

    def _in_time(self, answer: Ended) -> Ended | Missed:
        """Once the planner may have taken over, a hit could contradict text that is being streamed."""
        return answer if time.time() < self._until else Missed.of(self.asked)

    async def _serving(self, ended: Ended | None) -> Kept | None:
        found = await kept.read(self._log, ended, self._settings) if ended else None
        brief = self._settings.cache.keep_briefly if policy.is_timely(self.turns) else None
        return found if found and found.serves(self.filing.sources, self.lookup.max_age, brief) else None

    async def _wait_for(self, twin: Holder) -> Ended | None:
        """None when the time is up, or the twin turns out to be writing something that is never kept."""
        run, now = self.asked.run, time.time()
        wait = min(self._settings.cache.wait, _SHARE_FOR_WAITING * (run.deadline - now))
        if not self._held and wait > 0 and now < self._until:
            held = await self.step.store(Held(run=run, behind=twin.entry.run, until=now + wait), "held")
            assert isinstance(held, Held)
            self._held, self._until = True, _short_of(held.until, now)
        pause, planned = 0.01, None
        while self._held and time.time() + pause < self._until:
            await asyncio.sleep(pause)
            pause = min(2 * pause, _LONGEST_POLL)
            if ended := await self._log.get(Ended, twin.entry.run):
                return ended
            planned = planned or await self._log.get(Planned, twin.entry.run)
            if planned and policy.is_creative(planned.plan, self._settings):
                break
        return None

    async def _by_meaning(self) -> Ended | None:
        if not matches_by_meaning(self.turns) or (self.neighbours.cold and await self._is_computable()):
            return None
        try:
            async with asyncio.timeout(self._until - time.time()):
                near = await self.neighbours.near(self.filing.scope, self._question, self._until)
                others = [
                    self._reworded(key, cosine) for key, cosine in near.items() if key != self.filing.key
                ]
                return next(filter(None, await asyncio.gather(*others)), None)
        except (Unreachable, TimeoutError) as error:
            self.step.notes.append(f"other wordings were not looked for: {str(error) or 'time ran out'}")
            return None

    async def _reworded(self, key: str, cosine: float | None) -> Ended | None:
        holder = await self._log.cache.get(key)
        with contextlib.suppress(Unreadable):  # it is being erased
            missed = await self._log.get(Missed, holder.entry.run) if holder else None
            if not (missed and missed.filing and missed.filing.scope == self.filing.scope):
                return None
            question = query_of(await self.step.turns(missed.conversation))
            if not asks_the_same(question, self._question):
                return None
            if cosine is None:
                theirs, ours = await self.resources.embedder.embed([question, self._question])
                cosine = float(theirs @ ours)
            found = await self._serving(await self._log.get(Ended, missed.run.id))
            if found and found.rewordable and cosine >= LEAST_SIMILARITY:
                return found.answer_to(self.asked.run, question, round(min(cosine, 1), 4))
        return None

    async def _is_computable(self) -> bool:
        """Then code answers it sooner than the embedding model and Chroma could be loaded."""

        def claimed() -> bool:
            return any(claim(self._question, ()) == "exact" for claim in self.resources.claimants().values())

        return await asyncio.to_thread(claimed)


def _short_of(end: float, start: float) -> float:
    return end - min(1, _MARGIN * abs(end - start))
