"""The server as the tools branch starts it: over stdio, and without `ask`."""

import asyncio

from moot_services.tools.server.app import create, serve_stdio

if __name__ == "__main__":
    asyncio.run(serve_stdio(create()))
