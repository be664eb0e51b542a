"""What the letters of a question stand for, and the conventions that settle the rest."""

from moot_services.math.computing.outcomes import Unsure
from moot_services.math.tree import ABSENT, BINDING, VARYING, Term, free, make, name, num, uses, walk

_TRIGONOMETRIC = ("sin", "cos", "tan", "sec", "csc", "cot")
_CALCULUS = ("diff", "antiderivative", "integral", "area", "limit", "series", "leading_terms", "tangent")
_FORMAL = (*_CALCULUS, "expand", "factor", "apart", "complete_square", "coefficient", "solve")


def substitute(term: Term, letter: str, value: Term) -> Term:
    if term.op == "name":
        return value if term.text == letter else term
    if term.op in BINDING | VARYING | {"at"} and term.args[1] == name(letter):
        inner = term._replace(
            args=(*term.args[:2], *(substitute(arg, letter, value) for arg in term.args[2:]))
        )
        return make("at", inner, name(letter), value) if term.op in VARYING else inner
    return term._replace(args=tuple(substitute(arg, letter, value) for arg in term.args))


class Scope:
    def __init__(self) -> None:
        self.values: dict[str, Term] = {}
        self.functions: dict[str, tuple[tuple[Term, ...], Term]] = {}
        self.conditions: list[Term] = []
        """Relations that define no one letter."""

    def learn(self, relation: Term) -> None:
        left, right = relation.args
        if relation.op == "eq" and left.op == "call" and all(arg.op == "name" for arg in left.args):
            self.functions[left.text] = (left.args, self._called(self.settled(right)))
        elif relation.op == "eq" and left.op == "name" and self._is_new(left.text, right):
            self.values[left.text] = self._called(self.settled(right))
        else:
            self.conditions.append(relation)

    def _is_new(self, letter: str, value: Term) -> bool:
        """x = 2x + 1 is an equation to solve, and so is a second value for x."""
        return letter not in self.values and letter not in free(self.inlined(value, constants=False))

    def inlined(self, term: Term, *, constants: bool = True, keep: frozenset[str] = frozenset()) -> Term:
        """Formulas go in before numbers: with y = x^2 and x = 3, dy/dx is 6 and not 0."""
        term = self._called(term)
        formulas = {letter: value for letter, value in self.values.items() if free(value) - {"e"}}
        for chosen in (formulas, self.values)[: 1 + constants]:
            for _ in chosen:
                for letter in sorted(chosen.keys() & free(term) - keep):
                    term = substitute(term, letter, chosen[letter])
        return term

    def _called(self, term: Term) -> Term:
        args = tuple(map(self._called, term.args))
        if term.op == "name" and term.text in self.functions:
            parameters, body = self.functions[term.text]
            return term if term in parameters else body
        if term.op != "call":
            return term._replace(args=args)
        parameters, body = self.functions.get(term.text.rstrip("'"), ((), ABSENT))
        if len(parameters) != len(args):
            raise Unsure(f"The function {term.text} is not defined for that.")
        if primes := term.text.count("'"):
            body = make("diff", body, parameters[0], num(primes))
        # By way of letters that cannot be typed, or f(y, x) would put y for x and then x for both.
        pairs = [
            (old.text, f"{old.text} ", new) for old, new in zip(parameters, args, strict=True) if old != new
        ]
        for old, between, _ in pairs:
            body = substitute(body, old, name(between))
        for _, between, new in pairs:
            body = substitute(body, between, new)
        return body

    def settled(self, term: Term, *, calculus: bool = False) -> Term:
        """Fills in what was left unsaid, so that the reading shows it."""
        calculus = calculus or uses(term, *_CALCULUS)
        args = tuple(self.settled(arg, calculus=calculus) for arg in term.args)
        if term.op in ("series", "leading_terms") and args[2] == ABSENT:
            args = (*args[:2], num(0), args[3])
        if term.op in BINDING | VARYING | {"at"} and args[1] == ABSENT:
            args = (args[0], self._variable(args[0]), *args[2:])
        elif term.op == "log" and len(args) == 1:
            return make("ln" if calculus or name("e") in walk(args[0]) else "log10", *args)
        elif term.op == "round" and len(args) == 1:
            return make("nearest", args[0], num(1))
        elif term.op in _TRIGONOMETRIC and args[0].text.isdigit() and args[0].op == "num":
            angle = int(args[0].text)
            args = (make("degrees", args[0]),) if angle and angle % 15 == 0 else (make("radians", args[0]),)
        return term._replace(args=args)

    def _variable(self, body: Term) -> Term:
        letters = free(self.inlined(body, constants=False))
        letters = letters - {"e"} - self.values.keys() or letters - {"e"} or {"x"}
        if len(letters) > 1 and "x" not in letters:
            raise Unsure("It is not clear which letter is the variable.")
        return name("x" if "x" in letters else letters.pop())


def with_constants(term: Term, variables: frozenset[str] = frozenset()) -> Term:
    """e is Euler's number and i the imaginary unit, unless the question uses them as variables."""
    taken = variables | {part.args[1].text for part in walk(term) if part.op in VARYING}
    if uses(term, *_FORMAL):
        taken |= {"i"}
    for letter in {"e", "i"} - taken:
        term = substitute(term, letter, Term(letter))
    return term


def conventions(term: Term) -> list[str]:
    """Readings that the notation alone does not show."""
    notes = []
    if uses(term, "i"):
        notes.append("i is the imaginary unit.")
    if uses(term, "asin", "acos", "atan") and not uses(term, "as_degrees", "name"):
        notes.append("Angles are in radians.")
    return notes
