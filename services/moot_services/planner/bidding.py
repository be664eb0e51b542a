"""Asks the branches that hold knowledge whether any of it bears on a question."""

import asyncio
import time
from collections.abc import Mapping, Sequence

from moot_contracts.hints import Enquiry, Offer
from moot_contracts.values import Run, Turn
from moot_runtime.calls import Calls, bids_of
from moot_runtime.errors import MootError
from moot_runtime.models.fit import cut
from moot_runtime.step import Step

CLOSE = 0.5
_IN_DOUBT = 0.01
_SECONDS = 15
"""Long enough for a branch that has just started to open its store."""
_TURNS, _TOKENS = 4, 500


def enquiry_about(run: Run, question: str, earlier: Sequence[Turn]) -> Enquiry:
    recent = [turn for turn in earlier if turn.role != "system"][-_TURNS:]
    return Enquiry(
        owner=run.owner,
        question=cut(question, _TOKENS),
        earlier=tuple(Turn(role=turn.role, content=cut(turn.content, _TOKENS)) for turn in recent),
        thorough=run.mode == "deep",
    )


async def collect(
    calls: Calls, offers: Mapping[str, Offer], enquiry: Enquiry, step: Step
) -> dict[str, float]:
    """The strength of each bid above nothing, strongest first."""

    async def strength(branch: str) -> float:
        try:
            seconds = min(_SECONDS, (step.until - time.time()) / 4)
            return (await calls.call(bids_of(branch), enquiry, seconds)).strength
        except MootError:
            # It is given the task all the same, so that it either answers or tells the user what is wrong.
            return _IN_DOUBT

    bidders = [name for name, offer in offers.items() if offer.bids]
    bids = zip(bidders, await asyncio.gather(*map(strength, bidders)), strict=True)
    return dict(sorted((bid for bid in bids if bid[1] > 0), key=lambda bid: -bid[1]))
