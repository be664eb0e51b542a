"""The branch's two replies: a bid to the planner, and the result of a task."""

from moot_contracts.hints import Bid, Enquiry
from moot_contracts.messages import Result, Task
from moot_contracts.values import Confidence
from moot_runtime.models.seam import last_question, query_of
from moot_runtime.settings.graph import GraphSettings
from moot_runtime.step import Step
from moot_runtime.text.markup import escaped
from moot_services.graph import namesakes, reply, weighing
from moot_services.graph.likeness import Likeness
from moot_services.graph.nearby import Nearby
from moot_services.graph.pointing import Menu
from moot_services.graph.reader import Choice, Reader
from moot_services.graph.readings import Reading
from moot_services.graph.walk import Place
from moot_services.graph.wording import Unfit, Wording

_SETTLED, _OPEN, _UNREAD = 0.95, 0.3, 0.1
_WEIGHED, _WEIGHED_IN_DEPTH, _SHOWN = 1, 5, 3
"""Paths, for a question that cannot be read."""
_BY_CODE, _IN_DOUBT, _IN_PART = 0.9, 0.7, 0.5
"""Ranks of confidence, not measured probabilities."""
_NOT_FOUND = "Moot could not work this out from your facts. Of those about {}, these come nearest:"


class Answerer:
    def __init__(self, reader: Reader, likeness: Likeness, settings: GraphSettings) -> None:
        self._reader, self._likeness, self._settings = reader, likeness, settings

    async def bid(self, enquiry: Enquiry) -> Bid:
        try:
            choice = await self._reader.read(enquiry.owner, enquiry.question, enquiry.earlier)
        except Unfit:
            return Bid(strength=_UNREAD if await self._reader.nearby(enquiry.owner, enquiry.question) else 0)
        return Bid(strength=_SETTLED if choice.sure else _OPEN)

    async def handle(self, task: Task, step: Step) -> Result:
        turns = await step.turns(task.conversation)
        earlier = [turn for turn in turns[: last_question(turns)] if turn.role != "system"]
        question = task.question or query_of(turns)
        try:
            choice = await self._reader.read(task.run.owner, question, earlier)
        except Unfit as reason:
            return await self._unread(task, step, question, str(reason))
        reading = choice.readings[0] if choice.settled else await self._point(choice, step)
        if reading is None:
            return await self._unread(
                task, step, question, "No path in the graph is clearly the one that is meant."
            )
        if reading.proposed and reading.place.truncated and not reading.confirms:
            return task.declined("There are too many facts on that path to check them all.")
        return await self._answer(task, choice, reading)

    async def _answer(self, task: Task, choice: Choice, reading: Reading) -> Result:
        doubted = [*reading.wording.passed_over, *await choice.witness.unvouched(reading)]
        identity = await namesakes.identity(choice.question, reading, choice.walk, self._likeness)
        written = reply.write(reading, self._settings.most_answers, doubted, identity)
        plain = choice.settled and reading.literal and not (doubted or reading.trusted or choice.followed_up)
        # That a fact is missing does not make it false, so a "no" may be overruled.
        found = reading.confirms or not reading.proposed
        exact = plain and found and identity is None
        value = _IN_PART if doubted else _BY_CODE if choice.sure else _IN_DOUBT
        return task.answered(
            written.text,
            exact=exact,
            confidence=None if exact else Confidence(value=value, basis="reading"),
            conclusive=found,
            guess=bool(doubted),
            deliberated=True,  # No reasoning can know the user's facts better.
            sources=written.sources,
            detail={**written.detail, "read_by": "code" if choice.settled else "model"},
        )

    async def _unread(self, task: Task, step: Step, question: str, reason: str) -> Result:
        if not (nearby := await self._reader.nearby(task.run.owner, question)):
            return task.declined(reason)
        if not nearby.promising:
            return _unanswered(task, nearby)
        paths = _WEIGHED_IN_DEPTH if task.run.mode == "deep" else _WEIGHED
        if nearby.simple and (
            place := await weighing.likeliest(nearby, question, paths, self._settings.model, step)
        ):
            return await self._best_fit(task, question, nearby, place)
        if not nearby.close:
            return _unanswered(task, nearby) if nearby.ours else task.declined(reason)
        written = reply.as_notes(nearby.mention.name, nearby.facts(_SHOWN))
        return task.answered(
            written.text,
            raw=True,
            sources=written.sources,
            caveat=f"This was written from some of your facts about {escaped(nearby.mention.name)}.",
            detail={**written.detail, "read_by": "merger"},
        )

    async def _best_fit(self, task: Task, question: str, nearby: Nearby, place: Place) -> Result:
        reading = Reading(nearby.mention, Wording((), "list", frozenset()), (), place, 0, resembles=True)
        identity = await namesakes.identity(question, reading, nearby.walk, self._likeness)
        written = reply.write(reading, self._settings.most_answers, (), identity)
        return task.answered(
            written.text,
            confidence=Confidence(value=_IN_PART, basis="reading"),
            conclusive=True,
            guess=True,
            deliberated=True,
            sources=written.sources,
            detail={**written.detail, "read_by": "likeness", "cacheable": False},
        )

    async def _point(self, choice: Choice, step: Step) -> Reading | None:
        menu = Menu(choice.question, choice.readings)
        return menu.picked(await step.ask(self._settings.model, menu.prompt))


def _unanswered(task: Task, nearby: Nearby) -> Result:
    """The facts as they stand. A model would make up what they lack."""
    written = reply.as_notes(nearby.mention.name, nearby.facts(_SHOWN))
    return task.answered(
        f"{_NOT_FOUND.format(escaped(nearby.mention.name))}\n\n{written.text}",
        conclusive=True,
        guess=True,
        deliberated=True,
        sources=written.sources,
        detail={**written.detail, "read_by": "none", "cacheable": False},
    )
