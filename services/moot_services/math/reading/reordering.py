"""The phrases name a task before its formula. People also put it after, or lead with a condition."""

import re
from collections.abc import Iterator

from moot_services.math.reading.tokens import Token

_NOUNS = (
    "roots|solutions?|zeros|determinant|inverse|transpose|eigenvalues|trace|rank|remainder|derivative|"
    "integral|antiderivative|gcd|lcm|sum|total|product|factors|divisors|factori[sz]ation|discriminant"
)
_VERBS = "solve|simplify|factor|factori[sz]e|expand|differentiate|integrate|evaluate|calculate|compute"
_TASK_LAST = re.compile(
    r"(?<= )(?:[,:?.-] )?(?:' s |(?:what (?:is|are) |find |give me |i need )?(?:its )?)"
    rf"(?:(?P<noun>(?:(?:prime|positive|negative) )?(?:{_NOUNS}))|(?P<verb>{_VERBS})(?: it| this| that)?) $"
)
_QUESTION_LAST = re.compile(r"(?<= )[,:?.-] is it (?=[a-z]{3}|an? )")
_INTRODUCTION = re.compile(
    r"(?:i have |here is |(?:my )?(?:equations?|inequality|numbers?|expression|function|matrix|fraction) "
    r"(?:is|are) )?(?:: )?"
)
_CONDITION_FIRST = frozenset({"as", "when", "for", "from", "to", "rounded", "if"})


def reorderings(tokens: list[Token]) -> Iterator[list[Token]]:
    while tokens and tokens[-1].text in ("?", "."):
        tokens = tokens[:-1]
    # A number in words is one token with spaces in it.
    texts = [token.text.replace(" ", "") for token in tokens]
    spelt = "".join(text + " " for text in texts)
    start = next(_INTRODUCTION.finditer(spelt))[0].count(" ")
    if found := _QUESTION_LAST.search(spelt):
        pause = spelt[: found.start()].count(" ")
        yield [Token("word", "is"), *tokens[start:pause], *tokens[pause + 3 :]]
    if (found := _TASK_LAST.search(spelt)) and (subject := tokens[start : spelt[: found.start()].count(" ")]):
        noun = "value" if found["noun"] in ("total", "sum") and "+" in texts else found["noun"]
        task = (found["verb"] or noun + " of").split()
        # "8 factor", "5 factors" and "2020 total" are no tasks.
        if len(subject) > 1 or ("factors" in task and len(subject[0].text) > 1):
            yield [*(Token("word", word) for word in task), subject[0]._replace(tight=False), *subject[1:]]
    if texts and texts[0] in _CONDITION_FIRST and "," in texts:
        comma = texts.index(",")
        yield [*tokens[comma + 1 :], *tokens[:comma]]
