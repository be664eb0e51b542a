"""Progress on standard error: a bar on a terminal, and otherwise a line for each answer."""

import sys
from collections import Counter
from typing import Self

from tqdm import tqdm

from moot.evaluation.display import one_line
from moot.evaluation.results import Attempt


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


class Progress:
    def __init__(self, total: int) -> None:
        self._total = total
        self._asked: Counter[str] = Counter()
        self._right: Counter[str] = Counter()
        # The sides differ a hundredfold in speed, so only the overall average predicts the time left.
        self._bar = tqdm(total=total, unit="answer", smoothing=0, leave=False, disable=None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._bar.close()

    def advance(self, row_id: str, attempt: Attempt, right: bool) -> None:
        side = attempt.side.name
        self._asked[side] += 1
        self._right[side] += right
        if self._bar.disable:
            outcome = (
                f"failed: {attempt.failure.message}" if attempt.failure else "right" if right else "wrong"
            )
            place = f"[{self._asked.total()}/{self._total}]"
            say(one_line(f"{place} {row_id}, {side}, {attempt.seconds:.2f} s: {outcome}", 300))
        else:
            tally = ", ".join(f"{name} {self._right[name]}/{asked}" for name, asked in self._asked.items())
            self._bar.set_postfix_str(f"right: {tally}", refresh=False)
            self._bar.update()
