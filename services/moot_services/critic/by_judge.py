"""Asks the judge model whether one passage supports one claim."""

import re

from moot_contracts.values import Sampling
from moot_runtime.models.seam import Prompt, assistant, system, user

_EXAMPLES = [
    ("The bridge opened in 1932 and carries a road and a railway.", "Trains cross the bridge.", "Yes"),
    ("The novel is set in a Chilean port and was written in French.", "The novel is set in France.", "No"),
    ("The firm has never sold its shares to the public.", "The firm is not publicly traded.", "Yes"),
    (
        "She trained as a nurse, and later sang in the choir's first concert.",
        "She conducted the concert.",
        "No",
    ),
]
_ASKING = "Passage: {}\nClaim: {}\nDoes the passage say that the claim is true?"
_OPENING = [
    system("You check a claim against a passage. Use only the passage, not what you know. Reply Yes or No."),
    *(t for *pair, reply in _EXAMPLES for t in (user(_ASKING.format(*pair)), assistant(reply))),
]


def prompt(passage: str, claim: str) -> Prompt:
    return Prompt([*_OPENING, user(_ASKING.format(passage, claim))], Sampling(temperature=0, max_tokens=1))


def verdict(reply: str) -> bool | None:
    said = re.match(r"\W*(yes|no)\b", reply, re.IGNORECASE)
    return said[1].lower() == "yes" if said else None
