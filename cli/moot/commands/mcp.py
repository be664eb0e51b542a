"""`moot mcp`."""

import argparse
import os


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--http", action="store_true", help="serve streamable HTTP at /mcp instead of stdio")
    parser.add_argument(
        "--host", help="implies --http; beyond loopback needs MOOT_API_KEYS (default: 127.0.0.1)"
    )
    parser.add_argument("--port", type=int, help="implies --http (default: 8765)")


async def run(args: argparse.Namespace) -> int:
    import contextlib

    from moot import client
    from moot_contracts.values import Mode
    from moot_runtime.errors import MootError
    from moot_runtime.settings import load
    from moot_services.tools.server import app, web

    settings = load()
    visits = contextlib.AsyncExitStack()
    visiting = False

    async def ask(query: str, mode: Mode, api_key: str) -> str:
        nonlocal visiting
        async with client.connect(settings, api_key=api_key) as http:
            if not visiting:
                # Staying a client keeps a server that was started for this question, and its model, warm.
                visiting = True
                await visits.enter_async_context(client.connect(settings, api_key="", will_ask=False))
            response = await client.check(await http.post("/v1/runs", json={"query": query, "mode": mode}))
        state = response.json()
        if state["final_answer"] is None:
            raise MootError(
                state["error"]["message"] if state["error"] else f"The run was {state['status']}."
            )
        return str(state["final_answer"])

    server = app.create(ask, stdio_key=os.environ.get("MOOT_API_KEY", ""))
    async with visits:
        if args.http or args.host is not None or args.port is not None:
            port = 8765 if args.port is None else args.port
            await web.serve_http(server, args.host or "127.0.0.1", port, settings.api_keys)
        else:
            await app.serve_stdio(server)
    return 0
