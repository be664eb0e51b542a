"""The planner node."""

import asyncio
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, get_args

from moot_contracts.hints import Offer
from moot_contracts.messages import Asked, Ended, Held, Missed, Planned
from moot_contracts.values import Assignment, Plan, Run, Turn
from moot_runtime import answers, relay
from moot_runtime.flow import RESEARCH
from moot_runtime.models.exchanges import in_words
from moot_runtime.models.seam import last_question, query_of
from moot_runtime.node import Claim, Node, Resources, Service
from moot_runtime.step import Step
from moot_services.planner import judge
from moot_services.planner.bidding import CLOSE, collect, enquiry_about
from moot_services.planner.parts import split
from moot_services.planner.routing import Ranking, Router, generalist, is_expert

_DEEP_EXPERTS = range(2, 4)
_SHARE_FOR_TOOLS = 0.9
"""A call of the caller's tools is the whole answer, and may be long."""
_SHARE_FOR_PLANNING = 0.3
_SHARE_FOR_BRANCHES = 0.6
"""Of the time left, when their results may have to be merged and checked."""


@dataclass
class _Part:
    text: str
    claimed_by: str | None = None
    claim: Claim | None = None
    branches: Sequence[str] = ()
    bids: Mapping[str, float] = field(default_factory=dict)
    in_turn: bool = False
    """Each branch stands by for the one before, instead of working beside it."""

    @property
    def spoken_for(self) -> bool:
        return bool(self.claim or self.bids)


class Planner:
    def __init__(self, resources: Resources) -> None:
        self._settings = resources.settings
        self._roster = resources.roster
        self._calls = resources.calls
        self._claimants = resources.claimants()
        experts = resources.settings.experts.items()
        self._router = Router(resources.embedder, {f"expert.{name}": each.model for name, each in experts})

    async def receive(self, asked: Asked, step: Step) -> Planned | Ended | Missed | None:
        """A run that went to the cache comes here only when the cache is late."""
        if not asked.lookup:
            return await self.plan(asked, step)
        return None if await step.log.get(Held, asked.run.id) else await _give_up_on_cache(asked, step)

    async def plan(self, asked: Asked | Missed, step: Step) -> Planned | Ended:
        offers = await self._offers(asked.without)
        given = () if asked.run.mode == "direct" else await step.log.turns(asked.conversation)
        if await self._may_want_a_tool(given, offers) and (
            reply := await relay.chosen_call(given, asked.run.sampling, step)
        ):
            return answers.verbatim(asked.run, reply.text, reply.finish, reply.tool_calls)
        step.until = time.time() + _SHARE_FOR_PLANNING * (asked.run.deadline - time.time())
        if asked.run.mode == "direct":
            plan = _plan([_Part("", branches=[generalist(offers)])], "direct", live=True)
        elif asked.run.mode == "research":
            plan = _plan([_Part("", branches=[RESEARCH])], "research")
        else:
            turns = in_words(given)
            plan = await self._choose(asked.run, turns, offers, step)
        left = asked.run.deadline - time.time()
        for_later = (
            min(1, left / 4) if plan.live or plan.route == "research" else left * (1 - _SHARE_FOR_BRANCHES)
        )
        closes_at = asked.run.deadline - for_later
        return Planned(run=asked.run, conversation=asked.conversation, plan=plan, closes_at=closes_at)

    async def _may_want_a_tool(self, given: Sequence[Turn], offers: Mapping[str, Offer]) -> bool:
        """An exact task needs none of the caller's tools, so no model is asked."""
        if not relay.demands_of(given):
            return False
        turns = in_words(given)
        parts = await asyncio.to_thread(self._read, query_of(turns), turns[: last_question(turns)], offers)
        return any(part.claim != "exact" for part in parts)

    async def _offers(self, without: Sequence[str]) -> dict[str, Offer]:
        """The branches that are running. Work waits for a configured expert if none is, or on demand."""
        offers = {name: offer for name, offer in (await self._roster.offers()).items() if name not in without}
        if any(map(is_expert, offers)) and not self._settings.experts_on_demand:
            return offers
        configured = self._settings.enabled_experts.items()
        offers = {f"expert.{n}": e.offer for n, e in configured if f"expert.{n}" not in without} | offers
        return dict(sorted(offers.items()))

    async def _choose(self, run: Run, turns: Sequence[Turn], offers: dict[str, Offer], step: Step) -> Plan:
        earlier, deep = turns[: last_question(turns)], run.mode == "deep"
        parts = await asyncio.to_thread(self._read, query_of(turns), earlier, offers)
        for part in parts:
            if part.claim != "exact":
                part.bids = await collect(self._calls, offers, enquiry_about(run, part.text, earlier), step)
        if not deep and all(part.claim and not part.bids for part in parts):
            return _plan(parts, "claim")
        open_to_all = {name: offer for name, offer in offers.items() if not offer.by_claim}
        rankings = [await self._router.rank(part.text, open_to_all, step.until) for part in parts]
        route, picks = "embedding", None
        if deep or _needs_judging(parts, rankings):
            texts, most = [part.text for part in parts], _DEEP_EXPERTS[-1] if deep else 1
            picks = await judge.assign(step, self._settings.roles.judge, texts, earlier, open_to_all, most)
            route = "judge" if picks else "fallback"
        kept: list[_Part] = []
        for part, ranking, picked in zip(parts, rankings, picks or [[]] * len(parts), strict=True):
            if picked[:1] == [judge.SAME] and kept and not (part.spoken_for or kept[-1].spoken_for):
                kept[-1].text += f" {part.text}"
            else:
                staff = _panel if deep else _line
                part.branches = staff(part, [p for p in picked if p != judge.SAME], ranking, offers)
                part.in_turn = not deep
                kept.append(part)
        if route == "embedding" and all(part.bids for part in kept):
            route = "bid"
        return _plan(kept, route, live=len(kept) == 1 and not deep and offers[kept[0].branches[-1]].streams)

    def _read(self, question: str, earlier: Sequence[Turn], offers: Mapping[str, Offer]) -> list[_Part]:
        """The question's parts, each with the branch whose recogniser claims it."""

        def claimed(text: str) -> _Part:
            claims = {name: claim(text, earlier) for name, claim in self._claimants.items() if name in offers}
            strongest = ((n, kind) for kind in get_args(Claim) for n in claims if claims[n] == kind)
            name, kind = next(strongest, (None, None))
            return _Part(text, name, kind, [name] if name else [])

        whole = claimed(question)
        texts = [question] if whole.claim == "exact" else split(question)
        return [claimed(text) for text in texts] if len(texts) > 1 else [whole]


def _needs_judging(parts: Sequence[_Part], rankings: Sequence[Ranking]) -> bool:
    """Two unclaimed parts in a row may really be one, which only a reader can tell."""
    unsure = any(not (p.spoken_for or ranking.sure) for p, ranking in zip(parts, rankings, strict=True))
    return unsure or any(not (a.spoken_for or b.spoken_for) for a, b in pairwise(parts))


def _line(part: _Part, picked: Sequence[str], ranking: Ranking, offers: Mapping[str, Offer]) -> list[str]:
    """Who is asked, and who stands by. A small judge seldom betters a clear lead by embedding."""
    first = part.claimed_by or [*(ranking.branches if ranking.sure else picked), *ranking.branches][0]
    if part.claim == "partial":
        return [first]
    ahead = [name for name, strength in part.bids.items() if strength >= CLOSE or not part.claim]
    line = list(dict.fromkeys([*ahead, first]))
    # A branch that looks things up may find nothing.
    return [*line, next(filter(is_expert, ranking.branches))] if offers[line[-1]].bids else line


def _panel(part: _Part, picked: Sequence[str], ranking: Ranking, offers: Mapping[str, Offer]) -> list[str]:
    """Who is asked at once."""
    claimed = [part.claimed_by] if part.claimed_by else []
    clear = ranking.branches[:1] if ranking.sure and ranking.special else []
    branches = list(dict.fromkeys([*claimed, *part.bids, *picked, *clear]))
    for name in filter(is_expert, ranking.branches):
        if name not in branches and sum(map(is_expert, branches)) < _DEEP_EXPERTS[0]:
            branches.append(name)
    return branches


def _plan(parts: Sequence[_Part], route: str, *, live: bool = False) -> Plan:
    assignments: list[Assignment] = []
    for index, part in enumerate(parts):
        for place, branch in enumerate(part.branches):
            after = assignments[-1].id if part.in_turn and place else None
            assignments.append(
                Assignment(id=f"t{len(assignments) + 1}", branch=branch, part=index, after=after)
            )
    return Plan(
        parts=tuple(part.text for part in parts) if len(parts) > 1 else (),
        assignments=tuple(assignments),
        route=route,
        live=live,
    )


async def _give_up_on_cache(message: Asked | Held, step: Step) -> Missed | None:
    step.notes.append("the cache did not reply in time")
    asked = await step.log.get(Asked, message.run.id)
    return Missed.of(asked) if asked else None


def build(name: str, resources: Resources) -> Service:
    planner = Planner(resources)
    nodes: list[Node[Any]] = [
        Node(Missed, planner.plan, share=_SHARE_FOR_TOOLS),
        Node(Asked, planner.receive, share=_SHARE_FOR_TOOLS, due=lambda a: a.lookup.by if a.lookup else None),
        Node(Held, _give_up_on_cache, due=lambda held: held.until),
    ]
    return Service(name, nodes, models=[resources.settings.roles.judge], embeds=True)
