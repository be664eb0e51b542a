"""Works through the steps of a problem, carrying definitions and the last result forward."""

import copy
from dataclasses import replace
from typing import NamedTuple

from moot_services.math.computing import roots, solving
from moot_services.math.computing.forms import present
from moot_services.math.computing.outcomes import Answer, Undefined, Unsure
from moot_services.math.computing.scope import Scope, conventions, substitute, with_constants
from moot_services.math.computing.verdicts import VERDICTS, judge
from moot_services.math.computing.written import term_of
from moot_services.math.notation import write
from moot_services.math.tree import BINDING, IT, VARYING, Term, free, make, num, swap, uses, walk

_FORMATS = ("round", "nearest", "significant", "as_decimal", "as_fraction", "as_mixed")


class Worked(NamedTuple):
    reading: str
    answer: Answer | None = None
    continues: bool = False
    """It builds on the result before it, which was then only a stage on the way."""


class Session:
    def __init__(self) -> None:
        self._scope = Scope()
        self._last: Term | None = None
        self._solved: list[Term] = []

    def work(self, step: Term) -> Worked:
        if step.op == "given":
            relations = [self._resolved(relation) for relation in step.args]
            for relation in relations:
                self._scope.learn(relation)
            if (
                len(relations) == 1
                and relations[0].op == "eq"
                and relations[0].args[0].op in ("name", "call")
            ):
                self._last = relations[0].args[0]
            return Worked("Given " + " and ".join(map(write, relations)))
        if step.op == "where":
            return self._where(step)
        reading, answer = self._solve(step) if step.op == "solve" else self._value(step.args[0])
        self._last = answer.term
        return Worked(reading, answer, uses(step, "it"))

    def _where(self, step: Term) -> Worked:
        """These conditions hold for one question only, and replace earlier values of the same letters."""
        outer, self._scope = self._scope, copy.deepcopy(self._scope)
        for relation in step.args[1:]:
            self._scope.values.pop(relation.args[0].text, None)
        last = self._last
        given = self.work(make("given", *step.args[1:]))
        self._last = last
        worked = self.work(step.args[0])
        outer.functions, self._scope = self._scope.functions, outer
        answer = worked.answer and replace(worked.answer, equal=False)
        return Worked(f"{worked.reading}, g{given.reading[1:]}", answer, worked.continues)

    def _resolved(self, term: Term) -> Term:
        if uses(term, "it"):
            last = self._last
            if last and last.op == "either":
                # A solution is a number, and "now factor it" after an equation does not mean that number.
                numeric = len(last.args) == 1 and not uses(term, "factor", "expand", *BINDING, *VARYING)
                last = last.args[0] if numeric else None
            if last is None:
                raise Unsure('It is not clear what "it" stands for.')
            term = swap(term, IT, last)
        return self._scope.settled(term)

    def _value(self, asked: Term) -> tuple[str, Answer]:
        last = self._last
        if last and last.op == "either" and asked.op in _FORMATS and asked.args[0] == IT:
            each = [self._value(swap(asked, IT, value)) for value in last.args]
            data = [answer.data for _, answer in each]
            text = " or ".join(answer.text for _, answer in each)
            answer = Answer(text, data if len(data) > 1 else data[0], equal=False)
            return " and ".join(reading for reading, _ in each), answer
        asked = self._resolved(asked)
        term = self._scope.inlined(asked)
        conditions = self._scope.conditions or (self._solved if _is_plain(term) else [])
        conditions = [self._scope.inlined(self._scope.settled(condition)) for condition in conditions]
        if any(not free(each) and not judge(make("holds", each)).data for each in conditions):
            raise Unsure("The conditions contradict each other.")
        bound = free(term) & set().union(*map(free, conditions)) - {"e"}
        if bound and term.op == "name":
            return f"solve for {write(asked)}", _solved(conditions, [term.text])[1]
        try:
            term = with_constants(_constrained(term, conditions) if bound else term)
            answer = _answer(term)
        except Undefined as reason:
            return write(asked), Answer("undefined", None, notes=(str(reason),), equal=False)
        if answer.text == write(asked) and free(answer.term or num(0)):
            raise Unsure("The formula is as simple as it can be, and nothing else was asked of it.")
        recalled = bound and not self._scope.conditions
        notes = ["This uses the solution of the equations before."] if recalled else []
        return write(asked), replace(answer, notes=(*notes, *answer.notes, *conventions(term)))

    def _solve(self, step: Term) -> tuple[str, Answer]:
        wanted = [letter.text for letter in step.args[0].args if letter.op == "name"]
        stated = [self._resolved(relation) for relation in step.args[1:]]
        scope = self._scope
        defined = [make("eq", Term("name", text=letter), value) for letter, value in scope.values.items()]
        if stated:
            stated = [*(each for each in defined if each.args[0].text in wanted), *stated]
            relations = [scope.inlined(relation, keep=frozenset(wanted)) for relation in stated]
            letters = set().union(*map(free, relations))
            relations += [
                scope.inlined(each, keep=frozenset(wanted))
                for each in scope.conditions
                if free(each) & letters
            ]
        else:
            stated = [*defined, *scope.conditions] or self._solved
            relations = [scope.inlined(scope.settled(each), keep=frozenset(scope.values)) for each in stated]
        self._solved = relations
        letters_solved, answer = _solved(relations, wanted, real=uses(step.args[0], "real"))
        return f"solve {' and '.join(map(write, stated))} for {', '.join(wanted or letters_solved)}", answer


def _is_plain(term: Term) -> bool:
    """After "solve 2x = 4", x + 1 is 3, but the derivative of x^2 is still 2x."""
    return not uses(term, "simplify", "expand", "factor", "apart", "complete_square", *VARYING)


def _solved(relations: list[Term], wanted: list[str], *, real: bool = False) -> tuple[list[str], Answer]:
    letters = solving.unknowns(relations, wanted)
    exact = [with_constants(relation, frozenset({*letters, "i"})) for relation in relations]
    return letters, solving.solve(exact, letters, wanted, real=real)


def _constrained(term: Term, conditions: list[Term]) -> Term:
    """The term with the unknowns of the conditions put in, if every solution gives it one value."""
    if all(each.op != "eq" for each in conditions):
        for each in conditions:
            if each.op in ("gt", "ge") and each.args[0].op == "name" and each.args[1] == num(0):
                term = swap(term, each.args[0], Term("positive", text=each.args[0].text))
        return term
    letters = sorted(set().union(*map(free, conditions)) - {"e"})
    if len(letters) > 1 and any(p.op in VARYING and p.args[1].text in letters for p in walk(term)):
        raise Unsure("The conditions tie the variable to another, which would need implicit differentiation.")
    options = []
    for solution in roots.solve_system([with_constants(c, frozenset(letters)) for c in conditions], letters):
        option = term
        for letter, value in solution.items():
            option = substitute(option, letter, term_of(value))
        options.append(option)
    answers = [_answer(with_constants(option)) for option in options]
    if len({answer.text for answer in answers}) != 1 or free(answers[0].term or num(0)) & set(letters):
        raise Unsure("The conditions do not settle one value.")
    return options[0]


def _answer(term: Term) -> Answer:
    return judge(term) if term.op in VERDICTS else present(term)
