"""A kept answer. It lives in its run's own messages, so that whatever removes the run removes it."""

import asyncio
import time
from dataclasses import dataclass

from moot_contracts.messages import Ended, Joined, Missed, Rated
from moot_contracts.values import Filing, Match, Run
from moot_runtime.log.runlog import RunLog
from moot_runtime.settings import Settings
from moot_services.cache import policy

_QUESTION_SHOWN = 500


@dataclass(frozen=True)
class Kept:
    filing: Filing
    ended: Ended
    lifetime: float
    rewordable: bool
    """Not if code or a tool took its input from the question's very words."""

    def serves(self, sources: int, max_age: float | None, brief: float | None) -> bool:
        """`brief` bounds the age for a timely question. No time or source changes what code computed."""
        computed = policy.is_computed(self.ended)
        limits = (self.lifetime, max_age, None if computed else brief)
        fresh = time.time() - self.ended.at < min(limit for limit in limits if limit is not None)
        return fresh and (computed or sources == self.filing.sources)

    def answer_to(self, run: Run, question: str, similarity: float | None = None) -> Ended:
        shown = question if len(question) <= _QUESTION_SHOWN else f"{question[: _QUESTION_SHOWN - 1]}…"
        match = Match(run=self.ended.run.id, question=shown, answered_at=self.ended.at, similarity=similarity)
        return self.ended.model_copy(update={"run": run, "at": time.time(), "match": match})


async def read(log: RunLog, ended: Ended, settings: Settings) -> Kept | None:
    """None if the run's answer is not to be given again."""
    run_id = ended.run.id
    missed, joined, bad = await asyncio.gather(
        log.get(Missed, run_id), log.get(Joined, run_id), log.get(Rated, run_id, "bad")
    )
    if bad or not (missed and missed.filing and joined):
        return None
    lifetime = policy.lifetime(ended, joined.evidence, settings)
    literal = any(finding.exact or "tool" in finding.detail for finding in joined.evidence.findings)
    return Kept(missed.filing, ended, lifetime, rewordable=not literal) if lifetime else None
