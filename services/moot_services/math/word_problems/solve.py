"""Answers a word problem: the model sets it up, code does the arithmetic, and the results vote."""

import asyncio
import re
import time
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import NamedTuple

from moot_contracts.messages import Result, Task
from moot_contracts.values import Run, Sampling, Turn
from moot_runtime.errors import ModelError, OutOfTime
from moot_runtime.models.seam import Prompt, Reply, focused, query_of
from moot_runtime.step import Step
from moot_services.math.word_problems.doubts import doubts_about
from moot_services.math.word_problems.prompt import STOP, WORDINGS, worded
from moot_services.math.word_problems.quantities import numbers_in
from moot_services.math.word_problems.sheet import Calculate
from moot_services.math.word_problems.vote import Setup, confidence_in, lead, winner
from moot_services.math.word_problems.working import work_through

_Ask = Callable[[Prompt], Awaitable[Reply]]


class Effort(NamedTuple):
    tries: int
    at_once: int
    lead: float
    """The votes by which an answer must be ahead to end the tries early."""


AUTO, DEEP = Effort(tries=10, at_once=2, lead=1.5), Effort(tries=20, at_once=4, lead=2.5)
_TRIES_FOR_A_FIRST = 4
_REPLY_TOKENS = 320
"""A small model that writes more has lost its way."""
_TEMPERATURE = 0.6
_MARGIN_SECONDS = 1.0
"""The task is cancelled at its deadline, so the answer has to be on its way before."""
_TIMES = re.compile(r"(?<=.)\*(?= ?[$€£(]?\d)")
"""In Markdown, `2*3*4` would lose its stars to emphasis."""


async def solve(task: Task, step: Step, model: str, calculate: Calculate) -> Result:
    turns = focused(await step.turns(task.conversation), task.question)
    attempts = _Attempts(turns, partial(step.ask, model), task.run, calculate)
    try:
        async with asyncio.timeout(step.until - time.time() - _MARGIN_SECONDS):
            while attempts.worth_more():
                await attempts.make_more()
    except TimeoutError, OutOfTime:
        step.notes.append("time ran out before the word problem's set-ups agreed")
    except ModelError as error:
        if not attempts.setups:
            raise
        step.notes.append(f"a further set-up of the word problem failed: {error}")
    if not attempts.setups:
        return task.declined("The model set up no steps that could be calculated.")
    return _answer(task, attempts)


class _Attempts:
    def __init__(self, turns: Sequence[Turn], ask: _Ask, run: Run, calculate: Calculate) -> None:
        self.made = 0
        self.caveat: str | None = None
        self._turns, self._ask, self._wishes, self._calculate = turns, ask, run.sampling, calculate
        self._effort = DEEP if run.mode == "deep" else AUTO
        self._setups: dict[int, Setup] = {}
        self._curbed = True

    @property
    def setups(self) -> list[Setup]:
        return [setup for _, setup in sorted(self._setups.items())]

    @property
    def settled(self) -> bool:
        return lead(self.setups) >= self._effort.lead

    def worth_more(self) -> bool:
        most = self._effort.tries if self._setups else _TRIES_FOR_A_FIRST
        return self.made < most and not self.settled

    async def make_more(self) -> None:
        """Several at once: a back end writes them together in less time than one after another."""
        numbers = range(self.made, self.made + self._effort.at_once)
        for fault in await asyncio.gather(*map(self._make, numbers), return_exceptions=True):
            if fault:
                raise fault

    async def _make(self, number: int) -> None:
        reply = await self._reply(number)
        if reply.finish == "stop":
            given = numbers_in(" ".join(turn.content for turn in self._turns))
            if working := await work_through(reply.text, given, self._calculate):
                self._setups[number] = Setup(working, doubts_about(working, query_of(self._turns)))
        self.made += 1
        self.caveat = reply.caveat

    async def _reply(self, number: int) -> Reply:
        curbed = self._curbed
        try:
            return await self._ask(self._prompt(number))
        except ModelError as error:
            if error.transient or not curbed:
                raise
        # A reasoning model is still thinking when the curbs end its reply, which leaves no text.
        self._curbed = False
        return await self._ask(self._prompt(number))

    def _prompt(self, number: int) -> Prompt:
        limit = self._wishes.max_tokens
        sampling = Sampling(
            max_tokens=min(limit or _REPLY_TOKENS, _REPLY_TOKENS) if self._curbed else limit,
            stop=(STOP,) if self._curbed else None,
            temperature=0 if number < WORDINGS else _TEMPERATURE,
            seed=(self._wishes.seed or 0) + number,
        )
        return Prompt(worded(self._turns, number), sampling)


def _answer(task: Task, attempts: _Attempts) -> Result:
    best = winner(attempts.setups)
    steps = [_TIMES.sub("×", step) for step in best.working.steps]
    return task.answered(
        "\n\n".join([*steps, f"Answer: {best.answer}"]),
        confidence=confidence_in(best, attempts.setups, attempts.made),
        deliberated=True,
        conclusive=attempts.settled,
        caveat=attempts.caveat,
        detail={
            "kind": "word_problem",
            "answer": best.answer,
            "calculations": [
                {"arithmetic": done.arithmetic, "value": str(done.value), "corrected": done.corrected}
                for done in best.working.calculations
            ],
            "tries": attempts.made,
            "setups": [{"answer": setup.answer, "doubts": list(setup.doubts)} for setup in attempts.setups],
        },
    )
