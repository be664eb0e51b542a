"""`moot chat`."""

import argparse
import contextlib
import sys

from moot.commands.ask import add_mode


def configure(parser: argparse.ArgumentParser) -> None:
    add_mode(parser)


async def run(args: argparse.Namespace) -> int:
    import asyncio
    import readline  # noqa: F401  (gives input() editing and history)

    from moot.asking import ask
    from moot.client import connect
    from moot.display import Display
    from moot.interrupts import cancelling, interruptible
    from moot_runtime.errors import MootError
    from moot_runtime.settings import load

    messages: list[dict[str, str]] = []
    interactive = sys.stdin.isatty()
    async with connect(load()) as http:
        if interactive:
            print("Ctrl-C stops an answer, /new starts afresh, Ctrl-D leaves.", file=sys.stderr)
        while True:
            try:
                with interruptible():
                    line = input("> " if interactive else "").strip()  # noqa: ASYNC250  (nothing else runs)
            except EOFError, KeyboardInterrupt:
                if interactive:
                    print()  # or the shell's prompt follows ours on its line
                return 0
            if line == "/new":
                messages = []
            elif line:
                asked = [*messages, {"role": "user", "content": line}]
                try:
                    with Display() as display, contextlib.suppress(asyncio.CancelledError):
                        state = await cancelling(ask(http, asked, args.mode, args.deadline, display))
                        if state["final_answer"] is None:
                            raise MootError(state["error"]["message"] if state["error"] else "Cancelled.")
                        messages = [*asked, {"role": "assistant", "content": state["final_answer"]}]
                except MootError as error:
                    print(f"moot: {error}", file=sys.stderr)
