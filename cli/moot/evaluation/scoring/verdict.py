"""Compares what a reply says with what was expected."""

import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace

from moot.evaluation.scoring import units
from moot.evaluation.scoring.expected import NAME, Answer, Expected, is_expression, quantity, split_items
from moot.evaluation.scoring.expressions import (
    INTEGRAL,
    compact,
    does_the_work,
    pick_expression,
    with_products,
)
from moot.evaluation.scoring.moments import pick_moment, whole_moment
from moot.evaluation.scoring.numbers import pick_digits, pick_number, pick_numbers, unit_after
from moot.evaluation.scoring.numerals import same_number
from moot.evaluation.scoring.passages import Passages, passages
from moot.evaluation.scoring.plain import plain
from moot.evaluation.scoring.ranges import ranges
from moot.evaluation.scoring.words import TRUTH, phrases_given, pick_text, pick_truth, token_f1, tokens

Equivalent = Callable[[str, str], Awaitable[bool]]
MOST_FORMULAS = 12


@dataclass(frozen=True)
class Verdict:
    right: bool
    read: str = ""
    """What the reply was taken to say."""
    f1: float | None = None


async def score(expected: Expected, reply: str, equivalent: Equivalent) -> Verdict:
    reading = _Reading(passages(reply), plain(expected.question[-5000:]), equivalent)
    texts = [answer.text for answer in expected.answers if answer.kind == "text"]
    verdicts = [await reading.against(answer) for answer in expected.answers if answer.kind != "text"]
    if texts or len(expected.answers) > 1:
        # Several acceptable answers given together are still right, so long as nothing else is.
        verdict = reading.text([answer.text for answer in expected.answers])
        verdicts.append(verdict if texts else replace(verdict, f1=None))
    best = max(verdicts, key=lambda verdict: verdict.right)
    return replace(best, f1=1.0 if best.right else verdicts[-1].f1) if texts else best


@dataclass(frozen=True)
class _Reading:
    reply: Passages
    question: str
    equivalent: Equivalent

    async def against(self, answer: Answer) -> Verdict:
        if answer.kind in ("set", "list"):
            return await self._several(answer)
        if answer.kind == "expression":
            given = (
                self._pick(lambda text, asked: pick_expression(with_products(text, answer.text), asked)) or ""
            )
            return Verdict(await self._same_formula(given, answer.text), given)
        if answer.kind == "range":
            given = re.sub(r"^.*\b(?:is|are|when|for|so):? ", "", pick_text(self.reply, self.question))
            return Verdict(ranges(given) == ranges(answer.text), given)
        simple = {"number": self._number, "digits": self._digits, "boolean": self._truth}
        return simple.get(answer.kind, self._moment)(answer.text)

    def text(self, acceptable: Sequence[str]) -> Verdict:
        given = pick_text(self.reply, self.question)
        right = phrases_given(given, acceptable, self.question) is not None or any(
            self._has_all(given, split_items(answer)) for answer in acceptable
        )
        # Base64 that differs only in case stands for other bytes.
        if re.search(r"base[- ]?64|\bb64\b", self.question, re.I) and "decod" not in self.question.lower():
            right = right and any(answer.rstrip("=") in given for answer in acceptable)
        return Verdict(right, given, max(token_f1(given, answer) for answer in acceptable))

    def _pick[T](self, pick: Callable[[str, str], T | None]) -> T | None:
        picks = (pick(passage, self.question) for passage in self.reply.last_first())
        return next((found for found in picks if found is not None), None)

    def _number(self, text: str, variable: str | None = None) -> Verdict:
        wanted = quantity(text)
        given = self._pick(lambda passage, question: pick_number(passage, question, variable))
        if given is None or wanted is None:
            return Verdict(False)
        right = any(same_number(numeral, wanted) for numeral in given.numerals)
        return Verdict(right and not units.conflict(given.unit, unit_after(text, wanted)), given.shown)

    def _digits(self, text: str) -> Verdict:
        given = self._pick(pick_digits) or ""
        ours, theirs = (re.sub(r"^(-?)(?:0[xbo])?0*(?=.)|,", r"\1", one.lower()) for one in (given, text))
        return Verdict(ours == theirs, given)

    def _truth(self, text: str) -> Verdict:
        given = pick_truth(self.reply, self.question)
        return Verdict(given == TRUTH[text.lower()], "" if given is None else "yes" if given else "no")

    def _moment(self, text: str) -> Verdict:
        given, wanted = self._pick(pick_moment), whole_moment(text)
        return Verdict(given.gives(wanted), given.shown) if given and wanted else Verdict(False)

    async def _several(self, answer: Answer) -> Verdict:
        wanted = [numeral for item in answer.items if (numeral := quantity(item))]
        names = {name[1] for item in answer.items if (name := NAME.match(item))}
        if len(names) == len(wanted) == len(answer.items) > 1:
            verdicts = [self._number(item, variable=item[0]) for item in answer.items]
            return Verdict(all(one.right for one in verdicts), ", ".join(one.read for one in verdicts))
        if len(wanted) == len(answer.items):
            picked = self._pick(pick_numbers)
            same = [
                [same_number(ours, one) for one in wanted] for ours in (picked.numerals if picked else ())
            ]
            return Verdict(_pair_up(same, answer.kind), picked.shown if picked else "")
        if all(quantity(item) or is_expression(item) for item in answer.items):
            given = self._pick(_pick_formulas) or []
            same = [[await self._same_formula(ours, item) for item in answer.items] for ours in given]
            return Verdict(_pair_up(same, answer.kind), ", ".join(given))
        passage = pick_text(self.reply, self.question)
        right = self._has_all(passage, answer.items, ordered=answer.kind == "list")
        return Verdict(right, passage, 1.0 if right else token_f1(passage, answer.text))

    def _has_all(self, passage: str, items: Sequence[str], ordered: bool = False) -> bool:
        items = [item for item in items if tokens(item)]
        given = phrases_given(passage, items, self.question)
        return given is not None and (given == items if ordered else set(given) == set(items))

    async def _same_formula(self, given: str, expected: str) -> bool:
        expected = expected.rpartition("=")[2].strip()
        if given.replace(" ", "") == expected.replace(" ", ""):
            return True
        if rounded := re.fullmatch(r"-?\d+\.(\d{2,30})", given):
            return bool(float(given)) and await self.equivalent(
                given, f"round({expected}, {len(rounded[1])})"
            )
        worked = bool(compact(given)) and does_the_work(given, expected, self.question)
        if not worked or await self.equivalent(given, expected):
            return worked
        # SymPy and most answer keys write the natural logarithm as log, and most replies as ln.
        natural = [re.sub(r"(?<![a-z])log(?![_\d])", "ln", formula) for formula in (given, expected)]
        if INTEGRAL.search(self.question):  # Keys differ over the bars of ln|x| too.
            natural = [
                re.sub(r"ln ?(?:\(\|(.+?)\|\)|\|(.+?)\|)", r"ln(\1\2)", formula) for formula in natural
            ]
        return natural != [given, expected] and await self.equivalent(*natural)


def _pick_formulas(passage: str, question: str) -> list[str] | None:
    items = split_items(passage.rstrip(".").replace(" or ", ", "))
    formulas = [formula for item in items if (formula := pick_expression(item, question))]
    signed = [one.replace("±", sign) for one in formulas for sign in ("-+" if "±" in one else "+")]
    return signed if 0 < len(signed) <= MOST_FORMULAS else None


def _pair_up(same: list[list[bool]], kind: str) -> bool:
    """`same` has a row for each item given and a column for each expected."""
    if kind == "list":
        return bool(same) and len(same) == len(same[0]) and all(row[at] for at, row in enumerate(same))
    return bool(same) and all(map(any, same)) and all(map(any, zip(*same, strict=True)))
