"""The graph: planner → branches in parallel → aggregator → (thinking) → merger → critic, and back once."""

import operator
import time
import uuid
from functools import partial
from typing import Annotated, TypedDict

from langgraph.graph import END, START, StateGraph
from langgraph.types import Send

from benchmarks.baseline import usual
from benchmarks.baseline.local import Local
from moot_contracts.messages import Ended, Joined, Merge, Message, Missed, Planned, Result, Task
from moot_contracts.values import Conversation, Run, Sampling, Usage
from moot_runtime import flow

_SECONDS = 1800
_NODE_FOR = {"think": "thinking", "merge": "merger", "drafted": "critic", "ended": END}


class State(TypedDict, total=False):
    request: dict
    planned: Planned
    results: Annotated[list[Result], operator.add]
    latest: Message
    usage: Annotated[Usage, operator.add]
    answer: str


class Nodes:
    """`routed` takes Moot's own planner, merger and critic, which call the judge model only if they must."""

    def __init__(self, local: Local, examples: dict[str, str], *, routed: bool) -> None:
        self._local, self._routed = local, routed
        self._handlers = {name: local.handler(name) for name in ("planner", "thinking", "merger", "critic")}
        if not routed:
            plan = partial(usual.plan, usual.described(local.offers, examples))
            self._handlers |= {"planner": plan, "merger": usual.merge, "critic": usual.criticise}

    async def planner(self, state: State) -> State:
        now, request = time.time(), state["request"]
        times = {"accepted_at": now, "deadline": now + _SECONDS}
        run = Run(id=uuid.uuid4().hex, owner="local", mode="auto", sampling=Sampling(**request), **times)
        asked = Missed(run=run, conversation=Conversation(turns=request["messages"]))
        planned, usage = await self._local.run(self._handlers["planner"], asked)
        return {"planned": planned, "usage": usage}

    async def branch(self, line: list[Task]) -> State:
        """Each task stands by for the one before."""
        results, usage = [], Usage()
        for task in line:
            result, spent = await self._local.run(self._local.handler(task.assignment.branch), task)
            results, usage = [*results, result], usage + spent
            if result.finding.status == "answered":
                break
        return {"results": results, "usage": usage}

    async def aggregator(self, state: State) -> State:
        planned, results = state["planned"], state["results"]
        if not self._routed:
            return _latest(Merge(**dict(usual.join(planned, results))))
        joined, _ = await self._local.run(self._local.handler("aggregator"), results[-1], planned, *results)
        assert isinstance(joined, Joined)
        return _latest(*flow.follow_ups(joined))

    async def later(self, name: str, state: State) -> State:
        message, usage = await self._local.run(self._handlers[name], state["latest"])
        return _latest(message) | {"usage": usage}


def _latest(message: Message) -> State:
    return {"latest": message} | ({"answer": message.answer or ""} if isinstance(message, Ended) else {})


async def _fan_out(state: State) -> list[Send]:
    """Async like every other function here, or LangGraph would run it in a thread."""
    lines: list[list[Task]] = []
    for task in flow.tasks(state["planned"]):
        if task.assignment.after is None:
            lines.append([])
        lines[-1].append(task)
    return [Send("branch", line) for line in lines]


async def _next(state: State) -> str:
    return _NODE_FOR[state["latest"].stage]


def build(nodes: Nodes) -> StateGraph:
    graph = StateGraph(State).add_node(nodes.planner).add_node(nodes.branch).add_node(nodes.aggregator)
    for name in ("thinking", "merger", "critic"):
        graph.add_node(name, partial(nodes.later, name))
    graph.add_edge(START, "planner").add_conditional_edges("planner", _fan_out, ["branch"])
    graph.add_edge("branch", "aggregator").add_edge("thinking", "merger").add_edge("merger", "critic")
    graph.add_conditional_edges("aggregator", _next, ["thinking", "merger", END])
    return graph.add_conditional_edges("critic", _next, ["merger", END])
