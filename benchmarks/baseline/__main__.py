"""Serves a graph over OpenAI's protocol, on the same FastAPI, uvicorn and uvloop as Moot's gateway."""

import argparse
import contextlib
import json
import sys
import uuid

import uvloop
from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse
from langgraph.graph.state import CompiledStateGraph

from benchmarks.baseline import checkpointers, empty, local, pipeline
from moot.garbage import settle_in
from moot_contracts.values import Usage
from moot_gateway.app import url_of
from moot_runtime.settings import load
from moot_runtime.system.listening import Server, listen


def create(graph: CompiledStateGraph) -> FastAPI:
    app = FastAPI(telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False})
    # As in Moot, a step is stored before the next begins. The default may lose a step in a crash.
    durability = "sync" if graph.checkpointer else None

    @app.post("/v1/chat/completions")
    async def complete(request: Request) -> JSONResponse:
        config = {"configurable": {"thread_id": uuid.uuid4().hex}}
        state = await graph.ainvoke({"request": await request.json()}, config, durability=durability)
        choice = {"index": 0, "message": {"role": "assistant", "content": state["answer"]}}
        return JSONResponse({"choices": [choice], "usage": state.get("usage", Usage()).model_dump()})

    return app


async def serve(nodes: str, store: str, branch_seconds: float, examples: dict[str, str]) -> None:
    settings = load()
    settings.data_dir.mkdir(exist_ok=True)
    async with contextlib.AsyncExitStack() as stack:
        if nodes == "empty":
            graph = empty.build(branch_seconds)
        else:
            parts = await stack.enter_async_context(local.opened(settings))
            graph = pipeline.build(pipeline.Nodes(parts, examples, routed=nodes == "routed"))
        saver = await stack.enter_async_context(checkpointers.opened(store, settings.data_dir))
        listener, app = listen("127.0.0.1", 0), create(graph.compile(saver))
        print(f"LangGraph is serving at {url_of(listener)}/v1", file=sys.stderr, flush=True)
        settle_in()
        await Server(app).serve([listener])


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("nodes", choices=["usual", "routed", "empty"])
parser.add_argument("store", help="none, sqlite, or the address of a Postgres server")
parser.add_argument("--branch-seconds", type=float, default=0)
parser.add_argument("--examples", type=json.loads, default={}, help="for the judge: a question by branch")
uvloop.run(serve(**vars(parser.parse_args())))
