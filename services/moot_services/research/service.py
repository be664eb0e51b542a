"""The research branch as a service."""

import contextlib
import time
from collections.abc import AsyncIterator, Sequence
from typing import Any

from moot_contracts import subjects
from moot_contracts.hints import Bid, Enquiry, Offer
from moot_contracts.messages import Researched, Result, Task
from moot_contracts.values import Failure, Turn
from moot_runtime.errors import MootError
from moot_runtime.library.access import Library
from moot_runtime.models.fit import cut
from moot_runtime.models.seam import last_question, query_of
from moot_runtime.node import Resources, Service, branch
from moot_runtime.reading.reader import Reader
from moot_runtime.step import Step
from moot_services.research import conclusion, needs
from moot_services.research.assistants import Assistants
from moot_services.research.loop import Inquiry
from moot_services.research.places import Places
from moot_services.research.queries import in_context, leans_on, refers_back, standing_alone
from moot_services.research.record import Record
from moot_services.research.relevance import Judge
from moot_services.research.summaries import Summariser
from moot_services.research.web.access import Web

_OFFER = Offer(description="Searches the user's documents and the web", bids=True, by_claim=True)
_NO_SOURCES = Failure(
    code="no_sources",
    message="There is nowhere to search. Add documents with `moot ingest`, or set MOOT_SEARXNG_URL.",
)
_HOLDS_THE_ANSWER, _BEARS_ON_IT = 0.55, 0.25
_PASSAGES_FOR_A_BID = 3
_QUESTION_TOKENS = 300
_SHARE_FOR_SEARCHING = 0.4
"""Of the task's time. No round is begun after it."""


class Researcher:
    def __init__(self, resources: Resources) -> None:
        self._settings = resources.settings.research
        self._embedder = resources.embedder
        self._assistants = Assistants(resources.embedder)
        self._reader, self._library = Reader(), Library(resources)
        web = Web(resources.settings, self._reader)
        self._places = Places(web, self._library, resources.settings.readable_by)

    @contextlib.asynccontextmanager
    async def open(self) -> AsyncIterator[None]:
        async with contextlib.aclosing(self._reader), contextlib.aclosing(self._library):
            yield

    async def bid(self, enquiry: Enquiry) -> Bid:
        question, earlier = enquiry.question, enquiry.earlier
        follows = needs.inquires(question) and leans_on(question, earlier)
        wordings = [question, in_context(question, earlier)] if follows else [question]
        strengths = [
            await self._strength(enquiry.owner, each, thorough=enquiry.thorough) for each in wordings
        ]
        on_the_web = self._places.web.engines and _wants_the_web(question, earlier)
        return Bid(strength=max(*strengths, _BEARS_ON_IT if on_the_web else 0))

    async def research(self, task: Task, step: Step) -> Result:
        if not (self._places.web.engines or await self._places.has_documents(task.run.owner)):
            return task.failed(_NO_SOURCES)
        turns = await step.turns(task.conversation)
        record = await _stored(task, step) or await self._begin(task, turns, step)
        inquiry = await self._inquiry(task, record, step)
        last_start = time.time() + _SHARE_FOR_SEARCHING * (step.until - time.time())
        while record.should_regenerate_queries and (not record.iteration_count or time.time() < last_start):
            await inquiry.round()
            done = Researched(
                run=task.run,
                round=record.iteration_count,
                task=task.assignment.id,
                detail=record.model_dump(mode="json"),
            )
            await step.store(done)
        return await conclusion.hand_in(task, record, turns, self._settings.model, step)

    async def _strength(self, owner: str, question: str, *, thorough: bool = False) -> float:
        if not await self._places.has_documents(owner):
            return 0
        found = await self._places.in_documents(owner, [question], _PASSAGES_FOR_A_BID)
        judge = Judge(self._embedder, question, await self._vector(question), thorough=thorough)
        verdicts = await judge.judge([each.source for each in found])
        if any(verdict.answers for verdict in verdicts):
            return _HOLDS_THE_ANSWER
        return _BEARS_ON_IT if any(verdict.relevant or verdict.possible for verdict in verdicts) else 0

    async def _begin(self, task: Task, turns: Sequence[Turn], step: Step) -> Record:
        asked, earlier = task.question or query_of(turns), turns[: last_question(turns)]
        question = await standing_alone(cut(asked, _QUESTION_TOKENS), earlier, self._settings.model, step)
        wanted = task.run.mode == "research" or _wants_the_web(asked, earlier)
        on_the_web = wanted and bool(self._places.web.engines)
        if on_the_web and task.run.mode == "auto":
            # A question that the user's own documents answer need not leave the machine.
            with contextlib.suppress(MootError):
                on_the_web = await self._strength(task.run.owner, question) < _HOLDS_THE_ANSWER
        assistant = await self._assistants.select(question)
        return Record(question=question, assistant_info=assistant, on_the_web=on_the_web)

    async def _inquiry(self, task: Task, record: Record, step: Step) -> Inquiry:
        thorough, vector = task.run.mode != "auto", await self._vector(record.question)
        return Inquiry(
            owner=task.run.owner,
            record=record,
            places=self._places,
            judge=Judge(self._embedder, record.question, vector, thorough=thorough),
            summariser=Summariser(self._embedder, record.question, vector, 700 if thorough else 500),
            step=step,
            model=self._settings.model,
            rounds=self._settings.rounds,
            thorough=thorough,
        )

    async def _vector(self, question: str) -> Any:
        return (await self._embedder.embed([question]))[0]


def _wants_the_web(question: str, earlier: Sequence[Turn]) -> bool:
    follows = "?" in question and leans_on(question, earlier) and refers_back(question)
    return needs.wants_the_web(question) or (follows and needs.wants_the_web(in_context(question, earlier)))


async def _stored(task: Task, step: Step) -> Record | None:
    """What the rounds of an earlier delivery found."""
    record, round = None, 1
    while entry := await step.log.read(
        subjects.subject(task.run.id, Researched.stage, task.assignment.id, round)
    ):
        assert isinstance(entry.message, Researched)
        record, round = Record.model_validate(entry.message.detail), round + 1
    return record


def build(name: str, resources: Resources) -> Service:
    researcher = Researcher(resources)
    return branch(
        name,
        researcher.research,
        lambda: _OFFER,
        slots=16,
        models=[resources.settings.research.model],
        lifespan=researcher.open,
        bid=researcher.bid,
    )
