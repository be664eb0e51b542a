"""`moot model SOURCE`: the llama.cpp that `moot serve` runs as a child, as a server of its own."""

import argparse
import os
import signal
import sys

from moot.commands.service import add_address

KEY = "MOOT_MODEL_KEY"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "source", metavar="SOURCE", help="a GGUF file, a folder, or OWNER/REPO on Hugging Face"
    )
    add_address(parser, port=8001)
    parser.add_argument("--context", type=int, default=4096, help="tokens for a call (default: %(default)s)")
    parser.add_argument("--slots", type=int, default=2, help="calls at once (default: %(default)s)")


async def run(args: argparse.Namespace) -> int:
    from moot.interrupts import interruptible
    from moot_runtime.errors import SetupError
    from moot_runtime.local import weights
    from moot_runtime.local.server import BRIEF_SPINNING
    from moot_runtime.system.listening import listen

    if not (key := os.environ.get(KEY)):
        raise SetupError(f"Set {KEY} to the key that callers must send.")
    if args.context < 512 or args.slots < 1:
        raise SetupError("--context must be at least 512, and --slots at least 1.")
    listen(args.host, args.port).close()  # before the slow part
    os.environ.update(BRIEF_SPINNING | os.environ)  # OpenMP reads it when llama.cpp is imported
    from moot_runtime.local import llama

    with interruptible():
        file = str(weights.prepare(args.source.removeprefix("local/")))
        try:
            server = llama.start(file, args.context, args.slots, key, (args.host, args.port))
        except RuntimeError as error:
            raise SetupError(f"llama.cpp could not load {args.source}: {error}") from None
    # Its own handlers would stop the server and leave the process.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: os._exit(0))
    print(f"Moot is serving {args.source} at {server.listening_address}/v1", file=sys.stderr, flush=True)
    while True:
        signal.pause()
