"""One round of research: search, read, summarise, judge, and decide whether to go again."""

import asyncio
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from moot_contracts.values import Source
from moot_runtime.errors import MootError
from moot_runtime.step import Step
from moot_runtime.text.words import names
from moot_services.research import doubts
from moot_services.research.places import DOCUMENTS, Places
from moot_services.research.queries import next_queries
from moot_services.research.record import Evaluation, Found, Record, SearchResult, Summary
from moot_services.research.relevance import Judge
from moot_services.research.summaries import Summariser
from moot_services.research.web.engines import Hit

_FEWEST_HITS = 2
"""With fewer from the web, better queries are worth more than reading."""
_SPARE_PAGES = 2
"""Fetched beyond those needed, since some will not load."""
_RANK_WEIGHT = 0.03
_SECOND_OPINIONS = 3


@dataclass(frozen=True)
class Inquiry:
    owner: str
    record: Record
    places: Places
    judge: Judge
    summariser: Summariser
    step: Step
    model: str
    rounds: int
    thorough: bool

    @property
    def sources_a_round(self) -> int:
        return 6 if self.thorough else 4

    async def round(self) -> None:
        record = self.record
        queries = await next_queries(record, self.model, self.step, thorough=self.thorough)
        record.iteration_count += 1
        record.search_queries += [query.text for query in queries]
        await self.step.tell(f"Searching: {'; '.join(query.text for query in queries)}")
        found = await self.places.search(self.owner, queries, record) if queries else []
        found += [*record.set_aside, *await self._referred_to(found)]
        last = not queries or record.iteration_count >= self.rounds
        last = last or await self.places.exhausted(self.owner, record)
        hits = {each.source.url for each in found}
        too_few = None not in hits and len(hits) < _FEWEST_HITS
        new = self._unread(found)
        record.set_aside = new if too_few and not last else []
        summaries = [] if record.set_aside else await self._summaries(new)
        record.search_summaries += summaries
        await self._judge()
        relevant = sum(summary.relevant for summary in summaries)
        record.relevance_evaluation = Evaluation(
            round=record.iteration_count, relevant_count=relevant, total_count=len(summaries)
        )
        enough = relevant > 0 and 2 * relevant >= len(summaries)
        read_out = bool(record.relevant) and not new
        record.should_regenerate_queries = not (last or enough or read_out)
        record.cacheable = not record.search_failures

    async def _referred_to(self, found: Sequence[Found]) -> list[Found]:
        """The documents that the best passage names. Looking them up costs too little to wait a round."""
        passages = [each.source for each in self._unread(found) if each.by == DOCUMENTS]
        judged = zip(await self.judge.judge(passages), passages, strict=True)
        verdict, best = max(judged, key=lambda pair: pair[0].score, default=(None, None))
        if not (verdict and best and verdict.relevant):
            return []
        leads = (await self.summariser.summary(best, self.record.iteration_count)).leads
        leads += names(best.title, opening=False) if self.thorough else []
        hits = await self.places.try_documents(self.owner, leads, self.record, 3 if self.thorough else 1)
        return [each for each in hits if self.judge.leads_to(best, each.source)]

    def _unread(self, found: Sequence[Found]) -> list[Found]:
        """Each page or passage once, where it ranked highest."""
        seen = {result.key for result in self.record.search_results}
        best = {_key(each.source): each for each in sorted(found, key=lambda each: -each.rank)}
        return [each for key, each in best.items() if key not in seen]

    async def _summaries(self, found: Sequence[Found]) -> list[Summary]:
        known = [each.source for each in self.record.relevant]
        promise = await self.judge.judge([*(each.source for each in found), *known])
        ranked = sorted(
            zip(found, promise, strict=False), key=lambda p: _RANK_WEIGHT * p[0].rank - p[1].score
        )
        chosen = [each for each, _ in ranked[: self.sources_a_round]]
        chosen += [each for each, _ in ranked[len(chosen) :][:_SPARE_PAGES] if each.source.url]
        read = {_key(source): source for source in await asyncio.gather(*map(self._read, chosen)) if source}
        before = {_key(each.source) for each in self.record.search_summaries}  # reached again by a redirect
        sources = [source for key, source in read.items() if key not in before][: self.sources_a_round]
        return [await self.summariser.summary(source, self.record.iteration_count) for source in sources]

    async def _judge(self) -> None:
        """Earlier rounds' too, in the light of this one. What was good stays good."""
        summaries = self.record.search_summaries
        verdicts = await self.judge.judge([each.source for each in summaries])
        for each, verdict in zip(summaries, verdicts, strict=True):
            each.score = round(verdict.score, 3)
            each.relevant |= verdict.relevant and bool(each.summary)
            each.reworded |= verdict.reworded
        if self.record.iteration_count == 1 and not (self.record.on_the_web or self.record.covered):
            await self._reconsider(
                [s for s, verdict in zip(summaries, verdicts, strict=True) if verdict.possible]
            )

    async def _reconsider(self, possible: Sequence[Summary]) -> None:
        for each in sorted(possible, key=lambda each: -each.score)[:_SECOND_OPINIONS]:
            if each.summary and await doubts.answers(
                each.source, self.record.question, self.model, self.step
            ):
                each.relevant = each.reworded = True

    async def _read(self, found: Found) -> Source | None:
        """The source with the passages that matter. A snippet is never used in place of its page."""
        source = found.source
        result = SearchResult(
            round=self.record.iteration_count,
            query=found.query,
            found_by=found.by,
            key=_key(source),
            **source.model_dump(include={"title", "url", "file", "page"}),
        )
        self.record.search_results.append(result)
        if source.url is None:
            return source
        try:
            page = await self.places.web.read(Hit(source.title, source.url, source.text))
        except MootError as error:
            result.unread = str(error)
            return None
        text = await self.summariser.best_passages("\n\n".join(each.text for each in page.document.pages))
        title = (source.title or page.document.title)[:200]
        return Source(kind="web", title=title, url=page.url, text=text)


def _key(source: Source) -> str:
    place = source.url.partition("#")[0] if source.url else f"{source.file} {source.page} {source.text}"
    return hashlib.sha256(place.encode()).hexdigest()[:16]
