"""Tells a calculation from text that only parses as one."""

import re
from collections import Counter

from moot_services.math.tree import BINDING, VARYING, Term, free, uses, walk

_LABELS = re.compile(
    r"""(?<![\w.^*/)])(?:
        \d{4}([-/])\d\d?\1\d\d?                         # dates
      | (?:[0-2]?\d|3[01])([-/])(?:[0-2]?\d|3[01])\2(?:19|20)\d\d
      | \d{3}-\d{2,3}-\d{4} | \(\d{3}\)\ ?\d{3}-\d{4}   # telephone and identity numbers
    )(?![\w^*/(]) | \d\.\d+\.\d                         # versions and addresses
    """,
    re.X,
)
_SPOKEN_FRACTION = re.compile(r"(?!.*\b(?:of|by|over)\b).*(?:half|halves|third|quarter|th)s?\W*", re.I | re.S)
"""Two thirds, with nothing done to it, only names a number."""
_NAME_LIKE = re.compile(
    r"""(?:double|triple|root|cube|square)\ (?:\d\d?|zero|one) | factor\ (?:\d|15|30|50)
      | (?:what(?:'?s|\ is)\ )?(?:the\ |a\ )?(?:
            (?:19|20)\d\d! | quarter\ of\ 20[0-3]\d | root\ 66 | double\ (?:11|zero) | triple\ (?:7|zero)
          | 1[0-8]\d\ over\ (?:[6-9]\d|1[01]\d) | [12]\d5/[3-7][05] | [57]/1
        )""",
    re.I | re.X,
)
"""Whole messages that are as likely a cheer, a title, a period, blood pressure, a tyre or a mortgage."""
_FAMILIES = (
    r"(?:19|20)\d\d",  # years
    r"20[0-4]|30[12478]|40[0-59]|42[29]|50[0-4]",  # HTTP statuses
    r"480|720|1080|1440|2160",  # screens
    r"32|64",  # word sizes
    r"2\.4|5",  # Wi-Fi bands
    r"2\.7|3\.(?:[6-9]|1[0-4])",  # Python versions
)
"""The difference between two names of one family is not a number."""
_NAMESAKES = re.compile(
    "|".join(rf"\bdifference between (?:{names}) and (?:{names})\W*$" for names in _FAMILIES), re.I
)
_BARE = frozenset({"num", "digits", "name", "pi", "infinity", "it", "row", "matrix", "mixed"})
_DRESSING = frozenset({"neg", "percent", "money", "degrees", "radians"})
_SYMBOLIC = BINDING | VARYING | {"at", "call", "simplify", "expand", "factor", "apart", "complete_square"}
_SYMBOLIC |= {"coefficient", "degree", "discriminant", "gradient", "matrix"}


def has_label(text: str) -> bool:
    """Whether it holds a date, a telephone number or a version."""
    return bool(_LABELS.search(text))


def has_work(term: Term) -> bool:
    return has_work(term.args[0]) if term.op in _DRESSING else term.op not in _BARE


def is_calculation(step: Term, text: str, known: set[str]) -> bool:
    """`known` are the variables that were given a value or an equation."""
    if step.op not in ("ask", "compute"):
        return True
    term = step.args[0]
    if any(
        p.op == "diff" and p.args[0].op == "name" and p.args[0].text not in {"x", *known} for p in walk(term)
    ):
        return False  # dy/dx, with nothing said about y.
    if unknown := free(term) - known - {"e", "i"}:
        symbolic = uses(term, *_SYMBOLIC) and (
            uses(term, "pow", "add", "mul", "div", "call") or _is_function(term)
        )
        return symbolic or _is_algebra(term, unknown)
    if free(term) & known:
        return True
    if not has_work(term) or (free(term) and not uses(term, "num", "pi", "ln", "it", *_SYMBOLIC)):
        return False
    if _NAME_LIKE.fullmatch(text.strip(" ?.")) or _NAMESAKES.search(text):
        return False
    return step.op == "compute" or not _is_name(term, text)


def is_worth_solving(relations: list[Term]) -> bool:
    """With no verb, 2x + 3 = 7 asks for x. E = mc^2, x = 5 and "I <3 u" ask for nothing."""
    unknowns = set().union(*map(free, relations)) - {"e"}
    plain = all(any(side.op in ("name", "call") for side in relation.args) for relation in relations)
    return not plain and 0 < len(unknowns) <= len(relations) and any(uses(each, "num") for each in relations)


def _is_function(term: Term) -> bool:
    """ "The derivative of x" and "integrate ln t" are calculus. "Factor X" and "expand A" are not algebra."""
    return uses(term, *BINDING, *VARYING) and bool(free(term) & set("xyt") or uses(term, "ln", "sin", "cos"))


def _is_algebra(term: Term, unknown: set[str]) -> bool:
    """2x + 3x has something to work out. 5G, A/B, "a plus b" and 3m + 20s have not."""
    counts = Counter(part.text for part in walk(term) if part.op == "name")
    repeated = any(counts[letter] > 1 for letter in unknown)
    algebraic = term.op in ("add", "mul", "div", "holds", "gcd", "lcm", "mod", "is_multiple", "long_division")
    worth_it = (repeated and algebraic) or (term.op == "pow" and term.args[0].op == "add")
    return worth_it and unknown <= set("xyzabnt") and uses(term, "num")


def _is_name(term: Term, text: str) -> bool:
    """Whether whole numbers written with no spaces are likelier a date, a score, a ratio or a size."""
    if term.op not in ("add", "div", "mul") or uses(term, "it"):
        return False
    numbers = [part.text for part in walk(term) if not part.args]
    if not all(map(str.isdigit, numbers)):
        return False
    found = re.search(r"(?<![\d.(-])" + "([-/x])".join(numbers) + r"(?!\.?\d)", text, re.I)
    if not found:
        return term.op == "div" and bool(_SPOKEN_FRACTION.fullmatch(text))
    signs, values = set(found.groups()), [int(number) for number in numbers]
    if len(signs) > 1:
        return False
    if len(values) > 2:
        return signs != {"x"} and (signs == {"/"} or values[0] <= sum(values[1:]) or values[0] < 32)
    return _is_pair(found[1].lower(), *values)


def _is_pair(sign: str, first: int, second: int) -> bool:
    if sign == "x":
        screen = second >= 480 and second % 8 == 0 and 1.2 < first / second < 2.4 and first % 100 != 0
        return screen or (first, second) in ((4, 4), (2, 4), (24, 7))
    split = first == second or (first + second == 100 and first % 5 == 0)
    season = 1900 <= first < 2100 and second in (first + 1, (first + 1) % 100)
    if sign == "-":
        airliner = first % 10 == 7 and first // 100 == 7 and second % 100 == 0
        return split or season or airliner or first < max(second, 32)
    if not second or (first % second == 0 and not split):
        return False
    if split or season:
        return True
    date = max(first, second) <= 31 or (first <= 12 and 1900 <= second < 2100)
    return date or first == 20 or (90 <= first <= 200 and 50 <= second <= 120)  # Eyesight; blood pressure.
