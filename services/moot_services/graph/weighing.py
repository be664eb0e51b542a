"""The model's part in a question that cannot be read: it says of each likely path whether that answers it."""

import math

from moot_contracts.values import Turn
from moot_runtime.models.fit import cut
from moot_runtime.models.seam import assistant, system, user
from moot_runtime.step import Step
from moot_runtime.verdicts import chance_of_yes
from moot_services.graph.nearby import Nearby, chances
from moot_services.graph.reply import sentence
from moot_services.graph.walk import Place

_LIKELY = 0.6
_WORTH_ASKING = 0.02
_WEIGHT, _LEANING = 1.5, 0.5
"""Of the model's log-odds against those of the signs, and how far a small model leans towards Yes."""
_SUREST = 0.98
_ANSWERS_SHOWN, _TOKENS_SHOWN = 3, 200
_INSTRUCTIONS = (
    "You say whether facts show that a proposed answer is the answer to a question. Reply Yes or No."
)
_EMMA = "Emma written by Jane Austen."
_WORKED = (
    ("Rhine flows through Basel.", "How deep is the Rhine?", "Basel", "No"),
    ("Nokia sector telecoms.", "What business is Nokia in?", "telecoms", "Yes"),
    (
        f"{_EMMA} Jane Austen born in Steventon.",
        "Where does the author of Emma come from?",
        "Steventon",
        "Yes",
    ),
    (_EMMA, "Which publisher brought out the author of Emma?", "Jane Austen", "No"),
)


async def likeliest(nearby: Nearby, question: str, paths: int, model: str, step: Step) -> Place | None:
    """The model weighs up to that many paths. None unless it agrees to one that is then likely enough."""
    scores = [option.score for option in nearby.options]
    hopeful = zip(enumerate(nearby.options), chances(scores), strict=True)
    weighed = [(at, each.place) for (at, each), chance in hopeful if each.place and chance >= _WORTH_ASKING]
    agreed: dict[int, Place] = {}
    for at, place in weighed[:paths]:
        chance = min(_SUREST, max(1 - _SUREST, await _chance(place, question, model, step) or 0))
        scores[at] += _WEIGHT * (math.log(chance / (1 - chance)) - _LEANING)
        agreed |= {at: place} if chance > 0.5 else {}
    return next((place for at, place in agreed.items() if chances(scores)[at] >= _LIKELY), None)


async def _chance(place: Place, question: str, model: str, step: Step) -> float | None:
    shown = place.only(list(place.entities)[:_ANSWERS_SHOWN])
    turns = [system(_INSTRUCTIONS)]
    for *case, verdict in _WORKED:
        turns += [_case(*case), assistant(verdict)]
    turns.append(_case(" ".join(f"{sentence(f)}." for f in shown.facts), question, ", ".join(shown.names)))
    return await chance_of_yes(turns, model, step)


def _case(*texts: str) -> Turn:
    facts, question, answer = (cut(" ".join(text.split()), _TOKENS_SHOWN) for text in texts)
    return user(f"Facts: {facts}\nQuestion: {question}\nProposed answer: {answer}")
