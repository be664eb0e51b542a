"""Finds a calculation among remarks that seem not to bear on it: "My calculator died. What is 918 - 379?"."""

import re
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from moot_contracts.values import Turn
from moot_services.math.reading import numerals
from moot_services.math.reading.problem import MAX_CHARS, read
from moot_services.math.tree import Problem

_MOST_CLAUSES = 3
"""At each end."""
_BREAK = re.compile(
    r"[.,;:!?]+\s+|\s*[\n—]\s*|(?<=[a-z]{2}) [-–] | (?=\([a-z' ]{8,}\)\W*$)"
    r"|(?<=[a-z]{2}) (?:and|so|but) (?=(?:i |need|want|what|how|can))"
    r"| (?=for (?:an?|my|our)(?: [a-z]{3,}){1,2}\W*$)",
    re.I,
)
_PLAIN_WORDS = re.compile(r"(?:[^\W\d_]|[\s.,;:!?'’()—–-])*")
_REQUESTS = re.compile(
    r"\b(?:who|whom|whose|why|what|whats|which|where|when|how|explain\w*|show|steps?|prove|tell|write|give|"
    r"translate|draw|plot|graph|sketch|list|describe|say|mean|means|meaning|called|named|titled?)\b"
    r"|^\W*(?:and|then|also|or|but|in|on|as|to|under|using|use|with|without|if|assum\w+|suppose|pretend|imagine|"
    r"is|are|does|do|did|can|could|should|would|will|make|find|answer|reply|respond|ignore|not|never|no)\b",
    re.I,
)
_BEARS_ON_IT = re.compile(
    r"\b(?:not|don'?t|instead|except|only|wrong|opposite|reverse\w*|backwards?|twice|double\w*|triple\w*|plus|"
    r"minus|times|add\w*|subtract\w*|multipl\w+|divi[ds]\w+|squared?|cubed?|root\w*|round\w*|nearest|percent\w*|"
    r"negative|positive|integers?|whole|complex|real|remainder|left|over|each|per|more|less|order\w*|repe\w+|"
    r"replace\w*|identical|circ\w+|base|binary|octal|hex\w*|mod|modul\w+|boolean|bitwise|xor|logic\w*|clock|"
    r"degrees?|radians?|decimals?|fractions?|factor\w*|expand\w*|simpl\w+|deriv\w+|differenti\w+|integra\w+|"
    r"sum|product|limit|inverse|prime|average|python|java\w*|excel|sql|code|cod(?:ing|ed)|program\w*|"
    r"strings?|riddle|joke|trick|song|album|band|film|movie|book|novel|slang|score\w*|ratio|odds|dose|size)\b",
    re.I,
)


class Excerpt(NamedTuple):
    problem: Problem
    asides: list[str]
    """What was not read."""


def read_among_asides(question: str, earlier: Sequence[Turn] = ()) -> Excerpt | None:
    """Sets aside as few clauses at either end as it can. No one can be sure that they did not matter."""
    if len(question) > MAX_CHARS or not re.search(r"\d", question):
        return None
    breaks = list(_BREAK.finditer(question))
    starts, ends = [0, *(b.end() for b in breaks)], [*(b.start() for b in breaks), len(question)]
    clauses = [question[start:end] for start, end in zip(starts, ends, strict=True)]
    spare = [range(_spare(run) + 1) for run in (clauses, clauses[::-1])]
    for before, after in sorted(product(*spare), key=sum)[1:]:
        last = len(clauses) - 1 - after
        asides = [question[: starts[before]].strip(), question[ends[last] :].lstrip(" .,;:!?\n").strip()]
        # A question mark after the calculation may end a second question.
        if "?" not in "".join(asides) and (problem := read(question[starts[before] : ends[last]], earlier)):
            return Excerpt(problem, list(filter(None, asides)))
    return None


def _spare(clauses: list[str]) -> int:
    candidates = clauses[:-1][:_MOST_CLAUSES]
    return next((index for index, clause in enumerate(candidates) if not _is_aside(clause)), len(candidates))


def _is_aside(clause: str) -> bool:
    counts = numerals.WORDS.intersection(re.findall(r"[a-z]+", clause.lower())) - {"one", "point"}
    return bool(_PLAIN_WORDS.fullmatch(clause)) and not (
        counts or _REQUESTS.search(clause) or _BEARS_ON_IT.search(clause)
    )
