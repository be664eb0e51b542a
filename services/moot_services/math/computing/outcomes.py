"""How a calculation can end."""

from dataclasses import dataclass

from moot_services.math.tree import Term

MAX_DIGITS = 1_000_000
"""Of any number along the way. The answer itself has a lower limit."""


@dataclass(frozen=True)
class Answer:
    text: str
    data: object
    """For programs: formulas are in SymPy's syntax."""
    term: Term | None = None
    """What a following "it" stands for."""
    notes: tuple[str, ...] = ()
    equal: bool = True
    """Whether "reading = text" is a true statement."""


class Unsure(Exception):
    """There is no result, or none that passed its check. The task is declined."""


class Undefined(Exception):
    """The expression has no value, which is itself an exact answer."""


class TooLarge(Exception):
    """A cap would be passed."""
