"""Conditions on arguments, tested before the work starts."""

import math

import sympy as sp

from moot_services.math.computing.outcomes import MAX_DIGITS, TooLarge, Unsure

MAX_ITEMS = 100_000


def whole(value: sp.Expr, least: float = -math.inf) -> int:
    if not getattr(value, "is_Integer", False) or int(value) < least:
        raise Unsure("That needs a whole number" + (f" of at least {least}." if least > -math.inf else "."))
    return int(value)


def real(value: sp.Expr) -> sp.Expr:
    if not (getattr(value, "is_number", False) and value.is_real):
        raise Unsure("That needs a real number.")
    return value


def within_digits(estimate: float | sp.Expr) -> None:
    if estimate > MAX_DIGITS:
        raise TooLarge(
            f"The calculation needs a number of more than {MAX_DIGITS:,} digits, which is the limit."
        )


def within_items(count: int) -> int:
    if count > MAX_ITEMS:
        raise TooLarge(f"That would go through more than {MAX_ITEMS:,} numbers, which is the limit.")
    return count
