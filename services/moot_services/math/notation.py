"""Writes a tree as plain text. There is never an asterisk, which Markdown would take for emphasis."""

import re

from moot_services.math.tree import ABSENT, RELATIONS, Term, free, num, uses

PHRASE, SUM, PRODUCT, POWER, ATOM = range(5)

_CONSTANTS = {"pi": "pi", "e": "e", "i": "i", "infinity": "infinity", "absent": "", "it": "it"}
_SUFFIXES = {"percent": "%", "degrees": "°", "radians": " rad", "factorial": "!", "factorial2": "!!"}
_CALLED = {"choose": "C", "permute": "P", "ceiling": "ceil"}
_PHRASES = {
    "mod": "{0} mod {1}",
    "mixed": "{0} {1}",
    "root": "root {1} of {0}",
    "log": "log base {1} of {0}",
    "difference": "difference between {0} and {1}",
    "round": "{0} rounded to {1} decimal places",
    "nearest": "{0} rounded to the nearest {1}",
    "significant": "{0} rounded to {1} significant figures",
    "from_base": "{0} (base {1})",
    "in_base": "{0} (base {1})",
    "to_base": "{0} in base {1}",
    "as_percent": "{0} as a percentage",
    "as_fraction": "{0} as a fraction",
    "as_decimal": "{0} as a decimal",
    "as_mixed": "{0} as a mixed number",
    "as_scientific": "{0} in scientific notation",
    "as_degrees": "{0} in degrees",
    "change": "percentage change from {0} to {1}",
    "decrease": "percentage decrease from {0} to {1}",
    "long_division": "{0} ÷ {1} with remainder",
    "quotient": "whole quotient of {0} ÷ {1}",
    "nth_prime": "prime number {0}",
    "next_prime": "first prime after {0}",
    "previous_prime": "last prime before {0}",
    "primes": "primes from {0} to {1}",
    "primes_below": "primes below {0}",
    "first_primes": "first {0} primes",
    "multiples": "first {0} multiples of {1}",
    "last_digits": "last {1} digits of {0}",
    "digit": "digit in the {1}s place of {0}",
    "modular_inverse": "inverse of {0} modulo {1}",
    "evens": "even numbers from {0} to {1}",
    "odds": "odd numbers from {0} to {1}",
    "digits_of": "digits of {0}",
    "parity": "is {0} even or odd",
    "primality": "is {0} prime or composite",
    "leading_terms": "first {3} nonzero terms of the series of {0} about {1} = {2}",
    "count": "number of {0}",
    "total": "sum of {0}",
    "is_prime": "is {0} prime",
    "is_composite": "is {0} composite",
    "is_even": "is {0} even",
    "is_odd": "is {0} odd",
    "is_multiple": "is {0} divisible by {1}",
    "is_power_of": "is {0} a power of {1}",
    "are_coprime": "are {0} and {1} coprime",
    "holds": "is {0}",
    "simplify": "{0} simplified",
    "expand": "{0} expanded",
    "factor": "{0} factored",
    "apart": "{0} in partial fractions",
    "complete_square": "{0} with the square completed",
    "coefficient": "coefficient of {1} in {0}",
    "antiderivative": "integral of {0} d{1}",
    "integral": "integral of {0} d{1} from {2} to {3}",
    "area": "area under {0} for {1} from {2} to {3}",
    "limit": "limit of {0} as {1} → {2}{3}",
    "sum": "sum of {0} for {1} from {2} to {3}",
    "product": "product of {0} for {1} from {2} to {3}",
    "series": "series of {0} about {1} = {2}, up to degree {3}",
    "tangent": "tangent to {0} at {1} = {2}",
    "maximum": "maximum of {0} over real {1}",
    "minimum": "minimum of {0} over real {1}",
    "inverse_function": "inverse function of {0}",
    "at": "{0} at {1} = {2}",
    "above": " from above",
    "below": " from below",
}
_WITH_NUMBER = {
    ("is_power", "2"): "is {} a perfect square",
    ("is_power", "3"): "is {} a perfect cube",
    ("round", "1"): "{} rounded to 1 decimal place",
    ("nearest", "1"): "{} rounded to the nearest whole number",
    ("last_digits", "1"): "last digit of {}",
}
_FUNCTIONS = re.compile(
    r"sqrt|cbrt|ln|log\d+|a?(sin|cos|tan|sec|csc|cot)h?|exp|floor|ceiling|gamma|erf|sign|gcd|lcm"
)


def write(term: Term) -> str:
    return _written(term)[0]


def _within(term: Term, level: int) -> str:
    text, own = _written(term)
    return text if own >= level else f"({text})"


def _listed(terms: tuple[Term, ...]) -> str:
    return ", ".join(map(write, terms))


def _written(term: Term) -> tuple[str, int]:
    """The text, and how tightly it holds together."""
    op, args = term.op, term.args
    match op:
        case "num" | "name" | "digits":
            return term.text, ATOM
        case "money":
            return term.text + _within(args[0], ATOM), ATOM
        case "add":
            return _sum(args), SUM
        case "neg":
            return "-" + _operand(args[0], PRODUCT), PRODUCT
        case "mul":
            return _product(args), PRODUCT
        case "div":
            top = _within(args[0], POWER if args[0].op == "div" else PRODUCT)
            return f"{top}/{_within(args[1], POWER)}", PRODUCT
        case "pow":
            return f"{_within(args[0], ATOM)}^{_within(args[1], ATOM)}", POWER
        case "abs":
            return (f"abs({write(args[0])})" if uses(args[0], "abs") else f"|{write(args[0])}|"), ATOM
        case "row" | "matrix":
            return f"[{_listed(args)}]", ATOM
        case "progression":
            return f"{_sum(args[1:])} + ... + {write(args[0])}", SUM
        case "geometric_series":
            return f"{_sum(args)} + ...", SUM
        case "multinomial":
            total = sum(int(count.text) for count in args if count.text.isdigit())
            return f"{total}!/({' × '.join(write(count) + '!' for count in args)})", PRODUCT
        case "ratio":
            return ":".join(_within(arg, PRODUCT) for arg in args), PHRASE
        case _ if op in _CONSTANTS:
            return _CONSTANTS[op], ATOM
        case _ if op in _SUFFIXES:
            return _within(args[0], ATOM) + _SUFFIXES[op], POWER
        case _ if op in RELATIONS:
            return f"{write(args[0])} {RELATIONS[op]} {write(args[1])}", SUM
    return _named(term)


def _named(term: Term) -> tuple[str, int]:
    op, args = term.op, term.args
    if op == "diff":
        order = "" if args[2] == num(1) else f"^{_within(args[2], ATOM)}"
        return f"d{order}/d{write(args[1])}{order} ({write(args[0])})", SUM
    if special := _WITH_NUMBER.get((op, args[-1].text if args else "")):
        return special.format(_within(args[0], SUM)), PHRASE
    if op in _PHRASES:
        level = POWER if op == "mod" else PHRASE if op in ("count", "total", "to_base", "as_decimal") else SUM
        return _PHRASES[op].format(*(_within(arg, level) if arg.args else write(arg) for arg in args)), PHRASE
    if op in (
        "call",
        "max",
        "min",
        "det",
        "totient",
        "fibonacci",
        "catalan",
        "conjugate",
        *_CALLED,
    ) or _FUNCTIONS.fullmatch(op):
        return f"{term.text or _CALLED.get(op, op)}({_listed(args)})", ATOM
    return f"{op.replace('_', ' ')} of {_listed(tuple(arg for arg in args if arg != ABSENT))}", PHRASE


def _sum(terms: tuple[Term, ...]) -> str:
    text = _within(terms[0], SUM)
    for term in terms[1:]:
        negative = term.op == "neg"
        text += (" - " if negative else " + ") + _operand(term.args[0] if negative else term, PRODUCT)
    return text


def _operand(term: Term, level: int) -> str:
    """Two signs never meet."""
    text = _within(term, level)
    return f"({text})" if text.startswith("-") else text


def _product(factors: tuple[Term, ...]) -> str:
    previous = factors[0]
    text = _within(previous, POWER if previous.op == "div" else PRODUCT)
    for factor in factors[1:]:
        following = _operand(factor, POWER)
        text += _joint(previous, text, factor, following) + following
        previous = factor
    return text


def _joint(left: Term, before: str, right: Term, after: str) -> str:
    symbolic = free(right) or (right.op != "add" and uses(right, "pi", "e", "i", "sqrt"))
    joinable = (after[0].isalpha() or after[0] in "(|") and before[-1] != after[0]
    if not symbolic or not joinable or left.op in _SUFFIXES:
        return " × "
    # "2pi" and "x^2y" are hard to read, and p times i is not pi.
    worded = left.op == "pi" or (left.op == "name" and len(left.text) > 1) or re.match(r"\w{2}|\w\(", after)
    crowded = worded or re.search(r"\^\w+$", before) or before[-1] + after[0] == "pi"
    return " " if crowded and after[0] != "(" else ""
