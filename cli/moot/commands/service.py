"""`moot service NAME`."""

import argparse
import contextlib

GATEWAY_PORT = 8000


def add_address(parser: argparse.ArgumentParser, port: int | None = GATEWAY_PORT) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="where to listen (default: %(default)s)")
    if_not_given = port or f"{GATEWAY_PORT} for the gateway; any other service serves its probes if given one"
    parser.add_argument("--port", type=int, default=port, help=f"the port (default: {if_not_given})")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="gateway, planner, expert.code, math, aggregator, …")
    add_address(parser, port=None)
    parser.add_argument("--wait", action="store_true", help="wait for NATS to come up, instead of failing")


async def run(args: argparse.Namespace) -> int:
    from moot import catalogue, joining
    from moot.hosting import hosting, until_signalled
    from moot.probes import Probes
    from moot_runtime.errors import SetupError
    from moot_runtime.observing import logs
    from moot_runtime.settings import load
    from moot_runtime.system.listening import listen

    settings = load()
    logs.to_stderr(settings)
    catalogue.check(settings, args.name)
    if not (nats_url := joining.bus_of(settings)):
        raise SetupError("There is no bus to join. Set MOOT_NATS_URL, or start `moot serve` first.")
    async with contextlib.AsyncExitStack() as stack:
        probes, listener, where = Probes(), None, ""
        if args.name == catalogue.GATEWAY:
            from moot_gateway.app import bind, url_of

            listener = bind(settings, args.host, GATEWAY_PORT if args.port is None else args.port)
            where = f" at {url_of(listener)}/v1"
        elif args.port is not None:
            probed = listen(args.host, args.port)
            where = f", with probes on port {probed.getsockname()[1]}"
            await stack.enter_async_context(probes.serving(probed))
        if args.wait:
            await joining.await_bus(settings, nats_url)
        probes.host = await stack.enter_async_context(hosting(settings, nats_url, [args.name], listener))
        await until_signalled(probes.host, f"{args.name}{where}")
        probes.stopping = True
    return 0
