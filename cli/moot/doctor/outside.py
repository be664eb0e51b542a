"""Search engines, MCP servers, and the gateway as a client sees it."""

import asyncio
import contextlib

from moot.client import check as checked
from moot.client import connect
from moot.doctor.findings import Check, Finding, fail, ok, warn
from moot_runtime.errors import MootError
from moot_runtime.reading.reader import Reader
from moot_runtime.settings import Settings
from moot_services.research.web.access import Web
from moot_services.research.web.engines import Engine, SearchBlocked, SearchFailed
from moot_services.tools.catalog import ToolFailed
from moot_services.tools.connection import Connection
from moot_services.tools.toolbox import Toolbox

_QUERY = "water"


async def search(settings: Settings) -> Check:
    async with contextlib.aclosing(Reader()) as reader:
        engines = Web(settings, reader).engines
        for finding in await asyncio.gather(*map(_searched, engines)):
            yield finding
    if not engines:
        yield ok("No engine is set, so research uses only your documents")


async def _searched(engine: Engine) -> Finding:
    try:
        hits = await engine.search(_QUERY, 1)
    except SearchBlocked as error:
        return fail(
            error, "Wait, or switch on other engines in its settings, and see that it can reach them."
        )
    except SearchFailed as error:
        fix = "Unless that names the fix, start it, or correct MOOT_SEARXNG_URL or `search.engines`."
        return fail(error, fix)
    if hits:
        return ok(f"{engine.name} finds results")
    return warn(f"{engine.name} found nothing for {_QUERY!r}.", "See that it has engines or pages to search.")


async def tools(settings: Settings) -> Check:
    for finding in await asyncio.gather(*map(_listed, Toolbox(settings.tools).connections.values())):
        yield finding


async def _listed(connection: Connection) -> Finding:
    table = f"[tools.servers.{connection.name}]"
    try:
        await connection.refresh()
    except ToolFailed as error:
        if connection.server.url:
            return fail(error, f"Start it, or correct `url` and the key in {table}.")
        return fail(error, f"Run its command by hand to see why, or correct `command` in {table}.")
    finally:
        await connection.close()
    if connection.tools:
        return ok(f"{connection.name} answers; tools allowed: {len(connection.tools)}")
    return warn(
        f"{connection.name} answers, but none of its tools is allowed.", f"Correct `allow` in {table}."
    )


async def gateway(settings: Settings) -> Check:
    try:
        async with connect(settings, will_ask=False) as http:
            await checked(await http.get("/readyz"))
            await checked(await http.get("/v1/models"))
    except MootError as error:
        yield fail(error, "Start the gateway, or correct MOOT_URL or MOOT_API_KEY.")
    else:
        yield ok("It is ready, and lets this client in")
    if not settings.nats_url:
        yield ok("The rest is checked where the services run: run `moot doctor` there")
