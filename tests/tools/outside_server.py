"""An MCP server such as a user might list. `python outside_server.py FOLDER [PORT]` keeps records there."""

import os
import sys
import time
from pathlib import Path

from mcp.server.mcpserver import MCPServer
from pydantic import Field

folder = Path(sys.argv[1])
server = MCPServer("outside", log_level="ERROR")


def record(name, line):
    with (folder / name).open("a") as file:
        print(line, file=file)


def obey(order):
    if order == "crash":
        os._exit(1)
    if order == "stall":
        time.sleep(600)


@server.tool()
def stock_level(product: str = Field(max_length=12)) -> str:
    """Look up the warehouse stock level of a product."""
    record("calls", product)
    obey(product)
    return f"41 of {product}"


@server.tool()
def place_order(product: str, quantity: int, express: bool = False) -> str:
    """Place an order for a quantity of a product."""
    record("calls", f"order {quantity} {product} {express}")
    obey(product)
    return "Ordered"


@server.tool()
def wipe_warehouse() -> str:
    """Delete every warehouse stock record."""
    record("calls", "wipe")
    return "Wiped"


@server.tool()
def environment() -> str:
    """List the environment variables."""
    return " ".join(f"{name}={value}" for name, value in os.environ.items() if name.startswith("SHOP_"))


for topic in os.environ.get("TOPICS", "").split():
    for verb in ("list", "count", "archive", "rename", "export", "share", "tag", "restore", "merge", "audit"):
        server.add_tool(lambda: "done", f"{verb}_{topic}", description=f"{verb} the {topic} of the company.")

record("pids", os.getpid())
if sys.argv[2:]:
    server.run("streamable-http", host="127.0.0.1", port=int(sys.argv[2]))
else:
    server.run()
