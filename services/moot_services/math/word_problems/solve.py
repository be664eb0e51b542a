"""Answers a word problem: the model sets it up, code does the arithmetic, and the results vote."""

import asyncio
import re
import time
from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from moot_contracts.messages import Result, Task
from moot_contracts.values import Sampling, Turn
from moot_runtime.errors import ModelError, OutOfTime
from moot_runtime.models.seam import Prompt, Reply, focused, query_of
from moot_runtime.step import Step
from moot_services.math.word_problems.doubts import doubts_about
from moot_services.math.word_problems.prompt import STOP, with_examples
from moot_services.math.word_problems.quantities import numbers_in
from moot_services.math.word_problems.sheet import Calculate
from moot_services.math.word_problems.vote import Setup, confidence_in, is_settled, winner
from moot_services.math.word_problems.working import work_through

_Ask = Callable[[Prompt], Awaitable[Reply]]

MOST_TRIES = 4
_REPLY_TOKENS = 280
"""A small model that writes more has lost its way."""
_ENOUGH_TOKENS = 350
"""With an answer in hand, no try starts after this many: long set-ups that disagree seldom come right."""
_TEMPERATURE = 0.6
_MARGIN_SECONDS = 1.0
"""The task is cancelled at its deadline, so the answer has to be on its way before."""
_TIMES = re.compile(r"(?<=.)\*(?= ?[$€£(]?\d)")
"""In Markdown, `2*3*4` would lose its stars to emphasis."""


async def solve(task: Task, step: Step, model: str, calculate: Calculate) -> Result:
    turns = focused(await step.turns(task.conversation), task.question)
    attempts = _Attempts(turns, partial(step.ask, model), task.run.sampling, calculate)
    try:
        async with asyncio.timeout(step.until - time.time() - _MARGIN_SECONDS):
            while attempts.worth_another():
                await attempts.make()
    except (TimeoutError, OutOfTime):
        step.notes.append("time ran out before the word problem's set-ups agreed")
    except ModelError as error:
        if not attempts.setups:
            raise
        step.notes.append(f"a further set-up of the word problem failed: {error}")
    if not attempts.setups:
        return task.declined("The model set up no steps that could be calculated.")
    return _answer(task, attempts)


class _Attempts:
    def __init__(self, turns: Sequence[Turn], ask: _Ask, wishes: Sampling, calculate: Calculate) -> None:
        self.setups: list[Setup] = []
        self.made = 0
        self.caveat: str | None = None
        self._turns, self._ask, self._wishes, self._calculate = turns, ask, wishes, calculate
        self._spent = 0
        self._curbed = True

    def worth_another(self) -> bool:
        if self.made >= MOST_TRIES or is_settled(self.setups):
            return False
        return self._spent < _ENOUGH_TOKENS * (1 if self.setups else 2)

    async def make(self) -> None:
        reply = await self._reply()
        if reply.finish == "stop":
            given = numbers_in(" ".join(turn.content for turn in self._turns))
            if working := await work_through(reply.text, given, self._calculate):
                self.setups.append(Setup(working, doubts_about(working, query_of(self._turns))))
        self.made += 1
        self.caveat = reply.caveat
        self._spent += reply.usage.completion_tokens

    async def _reply(self) -> Reply:
        try:
            return await self._ask(self._prompt())
        except ModelError as error:
            if error.transient or not self._curbed:
                raise
        # A reasoning model is still thinking when the curbs end its reply, which leaves no text.
        self._curbed = False
        return await self._ask(self._prompt())

    def _prompt(self) -> Prompt:
        limit = self._wishes.max_tokens
        sampling = Sampling(
            max_tokens=min(limit or _REPLY_TOKENS, _REPLY_TOKENS) if self._curbed else limit,
            stop=(STOP,) if self._curbed else None,
            temperature=_TEMPERATURE if self.made else 0,
            seed=(self._wishes.seed or 0) + self.made,
        )
        return Prompt(with_examples(self._turns), sampling)


def _answer(task: Task, attempts: _Attempts) -> Result:
    best = winner(attempts.setups)
    steps = [_TIMES.sub("×", step) for step in best.working.steps]
    return task.answered(
        "\n\n".join([*steps, f"Answer: {best.answer}"]),
        confidence=confidence_in(best, attempts.setups, attempts.made),
        deliberated=True,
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
