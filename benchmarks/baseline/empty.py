"""The graph with nodes that do nothing, and the least state that could carry an answer."""

import asyncio
import operator
from typing import Annotated, TypedDict

from langgraph.graph import END, START, StateGraph

from benchmarks.speed.empty_nodes import BRANCHES


class State(TypedDict, total=False):
    request: dict
    plan: list[str]
    results: Annotated[list[str], operator.add]
    evidence: list[str]
    draft: str
    answer: str


def build(branch_seconds: float) -> StateGraph:
    async def planner(state: State) -> State:
        return {"plan": list(BRANCHES)}

    async def branch(state: State) -> State:
        if branch_seconds:
            await asyncio.sleep(branch_seconds)
        return {"results": ["Done."]}

    async def aggregator(state: State) -> State:
        return {"evidence": state["results"]}

    async def merger(state: State) -> State:
        return {"draft": state["evidence"][0]}

    async def critic(state: State) -> State:
        return {"answer": state["draft"]}

    graph = StateGraph(State).add_node(planner).add_sequence([aggregator, merger, critic])
    for name in BRANCHES:
        graph.add_node(name, branch).add_edge("planner", name)
    return graph.add_edge(START, "planner").add_edge(list(BRANCHES), "aggregator").add_edge("critic", END)
