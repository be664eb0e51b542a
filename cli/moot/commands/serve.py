"""`moot serve`."""

import argparse

from moot.commands.service import add_address


def configure(parser: argparse.ArgumentParser) -> None:
    add_address(parser)
    parser.add_argument("--temporary", action="store_true", help=argparse.SUPPRESS)


async def run(args: argparse.Namespace) -> int:
    from moot.server import serve
    from moot_runtime import settings

    await serve(settings.load(), args.host, args.port, temporary=args.temporary)
    return 0
