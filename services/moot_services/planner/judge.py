"""Has the judge model say who should answer each part. It points at parts and branches; code copies."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import RootModel

from moot_contracts.hints import Offer
from moot_contracts.values import Sampling, Turn
from moot_runtime.errors import ModelError, OutOfTime
from moot_runtime.models.fit import cut
from moot_runtime.models.replies import find_json
from moot_runtime.models.seam import Prompt, assistant, query_of, system, user
from moot_runtime.step import Step

SAME = "same"
"""In place of a branch: the part only continues the one before."""

_INSTRUCTIONS = """\
You assign each numbered request to the specialists best able to answer it.
{specialists}
Reply with JSON only: for each number, a list of {count}.{same}"""
_SAME_RULE = f' Use "{SAME}" for a request that only continues the one before it.'
_TOKENS_A_PART = 200
_EXAMPLES = 8


class _Verdict(RootModel[dict[str, list[str] | str]]):
    pass


async def assign(
    step: Step,
    model: str,
    parts: Sequence[str],
    earlier: Sequence[Turn],
    offers: Mapping[str, Offer],
    most: int,
) -> list[list[str]] | None:
    """Up to `most` branches for each part, perhaps none; or None if the judge gave nothing usable."""
    names = {branch.removeprefix("expert."): branch for branch in offers}
    prompt = Prompt(
        _turns(parts, earlier, {name: offers[branch] for name, branch in names.items()}, most),
        Sampling(temperature=0),
        _schema(len(parts), list(names), most),
    )
    try:
        reply = await step.ask(model, prompt)
    except (ModelError, OutOfTime) as error:
        step.notes.append(f"the judge could not plan: {error}")
        return None
    verdict = find_json(reply.text, _Verdict)
    known = names | {branch: branch for branch in offers} | {SAME: SAME}
    chosen = []
    for number in range(1, len(parts) + 1):
        said = verdict.root.get(str(number), []) if verdict else []
        picks = (known.get(pick.strip().lower()) for pick in ([said] if isinstance(said, str) else said))
        chosen.append(list(dict.fromkeys(filter(None, picks)))[:most])
    if not any(chosen):
        step.notes.append("the judge's plan was unusable")
        return None
    return chosen


def _turns(
    parts: Sequence[str], earlier: Sequence[Turn], offers: Mapping[str, Offer], most: int
) -> list[Turn]:
    instructions = _INSTRUCTIONS.format(
        specialists="\n".join(f"- {name}: {offer.description}" for name, offer in offers.items()),
        count="one name" if most == 1 else f"up to {most} names, best first",
        same=_SAME_RULE,
    )
    turns = [system(instructions)]
    # Worked examples, made of the branches' own, are what let a small model follow the format. It also
    # copies whatever came first, so each branch gets one of its own, and the generalist the last.
    for name in sorted(offers, key=lambda name: name != "general")[:_EXAMPLES][::-1]:
        if examples := offers[name].examples:
            turns += [user(_numbered([examples[len(examples) // 3]])), assistant(json.dumps({"1": [name]}))]
    before = f"(Asked before: {cut(previous, 60)})\n" if (previous := query_of(earlier)) else ""
    return [*turns, user(before + _numbered(parts))]


def _numbered(parts: Sequence[str]) -> str:
    return "\n".join(f"{n}. {' '.join(cut(part, _TOKENS_A_PART).split())}" for n, part in enumerate(parts, 1))


def _schema(parts: int, names: list[str], most: int) -> dict[str, Any]:
    def picks(choices: list[str]) -> dict[str, Any]:
        return {
            "type": "array",
            "items": {"type": "string", "enum": choices},
            "minItems": 1,
            "maxItems": most,
        }

    properties = {str(n): picks(names if n == 1 else [*names, SAME]) for n in range(1, parts + 1)}
    return {
        "type": "object",
        "properties": properties,
        "required": [*properties],
        "additionalProperties": False,
    }
