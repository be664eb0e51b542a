"""The model's part: it points at one of the paths that exist, or at none."""

import json
from collections.abc import Mapping, Sequence

from pydantic import BaseModel

from moot_contracts.values import Sampling
from moot_runtime.graph.facts import Way
from moot_runtime.models.replies import find_json
from moot_runtime.models.seam import Prompt, Reply, assistant, system, user
from moot_services.graph.likeness import phrase
from moot_services.graph.readings import Reading

_NONE = "none"
_SURE = 0.8
"""A small model hardly ever says "none". It picks all the same, with less conviction."""
_VALUES_SHOWN, _LONGEST = 3, 60
_INSTRUCTIONS = (
    f'You pick the field of a record that answers a question, or "{_NONE}" if the record does not say. '
    "Reply with JSON only."
)
_RIVER = {"flows through": "Basel, Cologne", "length": "1233 km", "empties into": "North Sea"}
_FIRM = {"founded by": "Fredrik Idestam", "sector": "telecoms", "headquarters": "Espoo"}
_WORKED = (
    ("Rhine", _RIVER, "How deep is the Rhine?", _NONE),
    ("Nokia", _FIRM, "What business is Nokia in?", "sector"),
    ("Nokia", _FIRM, "Who audits Nokia?", _NONE),
    ("Rhine", _RIVER, "Where does the Rhine end?", "empties into"),
)


class _Pick(BaseModel):
    field: str


class Menu:
    def __init__(self, question: str, readings: Sequence[Reading]) -> None:
        self._question, self._name = question, readings[0].mention.name
        self._options: dict[str, Reading] = {}
        for reading in readings:
            self._options.setdefault(_label(reading, self._name), reading)

    @property
    def prompt(self) -> Prompt:
        turns = [system(_INSTRUCTIONS)]
        for name, fields, question, answer in _WORKED:
            turns += [user(_record(name, fields, question)), assistant(json.dumps({"field": answer}))]
        shown = {
            label: ", ".join(map(_short, reading.place.names[:_VALUES_SHOWN]))
            for label, reading in self._options.items()
        }
        schema = {
            "type": "object",
            "properties": {"field": {"type": "string", "enum": [*shown, _NONE]}},
            "required": ["field"],
            "additionalProperties": False,
        }
        asking = user(_record(_short(self._name), shown, self._question))
        return Prompt([*turns, asking], Sampling(temperature=0), schema, logprobs=True)

    def picked(self, reply: Reply) -> Reading | None:
        pick = find_json(reply.text, _Pick)
        reading = self._options.get((pick.field if pick else reply.text).strip("`\"' \n"))
        # The probability of the whole reply, in which only the choice was open.
        conviction = reply.confidence.value**reply.usage.completion_tokens if reply.confidence else 1
        # Between rivals that each account for every word, one is right, and any preference will do.
        between_rivals = len(self._options) > 1 and not (reading and reading.guess)
        return reading if between_rivals or conviction >= _SURE else None


def _label(reading: Reading, name: str) -> str:
    """Only the step that is in doubt, if one is."""
    ways = [reading.guess.way] if reading.guess else reading.place.path
    other = "" if reading.mention.name == name else f"{_short(reading.mention.name)}: "
    return other + ", then ".join(map(_worded, ways))


def _worded(way: Way) -> str:
    return _short(phrase(way.relation)) + ("" if way.forward else " it")


def _record(name: str, fields: Mapping[str, str], question: str) -> str:
    lines = [f"- {field}: {values}" for field, values in fields.items()]
    return "\n".join([f"Record of {name}:", *lines, f"Question: {' '.join(question.split())}"])


def _short(text: str) -> str:
    return " ".join(text.split())[:_LONGEST]
