"""`moot service NAME`."""

import argparse
import sys


def add_address(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--host", default="127.0.0.1", help="where the gateway listens (default: %(default)s)"
    )
    parser.add_argument("--port", type=int, default=8000, help="its port (default: %(default)s)")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="gateway, planner, expert.code, math, aggregator, …")
    add_address(parser)


async def run(args: argparse.Namespace) -> int:
    from moot import catalogue
    from moot.hosting import hosting, log_to_stderr, until_signalled
    from moot.presence import DataDir
    from moot_runtime.errors import SetupError
    from moot_runtime.settings import load

    log_to_stderr()
    settings = load()
    catalogue.check(settings, args.name)
    if settings.nats_url:
        nats_url = settings.nats_url.get_secret_value()
    elif server := DataDir(settings.data_dir).address():
        nats_url = server.nats_url
    else:
        raise SetupError("There is no bus to join. Set MOOT_NATS_URL, or start `moot serve` first.")
    listener, where = None, ""
    if args.name == catalogue.GATEWAY:
        from moot_gateway.app import bind, url_of

        listener = bind(settings, args.host, args.port)
        where = f" at {url_of(listener)}/v1"
    async with hosting(settings, nats_url, [args.name], listener) as host:
        print(f"Moot is serving {args.name}{where}", file=sys.stderr, flush=True)
        await until_signalled(host)
    return 0
