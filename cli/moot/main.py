"""Parses the command line and runs one command."""

import argparse
import importlib
import io
import os
import sys
from typing import NoReturn

from moot.garbage import settle_in

_COMMANDS = {
    "serve": "run the gateway and every service in one process",
    "service": "run one service alone",
    "model": "serve one language model with llama.cpp, for services on other machines",
    "ask": "ask one question",
    "chat": "hold a conversation",
    "runs": "list recent runs, or show, cancel or erase one",
    "ingest": "add documents and fact files, or whole folders of them",
    "sources": "list or remove documents and fact files, or export facts",
    "eval": "compare Moot with the bare model on a file of questions",
    "doctor": "check everything that Moot depends on, and name the fix for each fault",
    "mcp": "serve Moot's tools to an MCP client",
}
_USAGE = 2
_INTERRUPTED = 130
_BROKEN_PIPE = 141


class _Version(argparse.Action):
    """Unlike argparse's own, it looks the version up only when asked, which is slow."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> NoReturn:
        from importlib.metadata import version

        print(f"moot {version('moot')}")
        parser.exit()


def main() -> NoReturn:
    settle_in()
    given = [*sys.argv[2:3], "--help"] if sys.argv[1:2] == ["help"] else sys.argv[1:]
    parser = argparse.ArgumentParser(prog="moot", description="Better, checked answers from your own models.")
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in _COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if given[:1] == [name]:
            module = importlib.import_module(f"moot.commands.{name}")
            module.configure(command)
            command.set_defaults(run=module.run)
    if isinstance(sys.stdout, io.TextIOWrapper):  # A terminal that is not UTF-8 cannot show every character.
        sys.stdout.reconfigure(errors="backslashreplace")
    if not given:
        parser.exit(_USAGE, parser.format_help())
    if not (given[0].startswith("-") or given[0] in _COMMANDS):
        parser.exit(_USAGE, f"moot: There is no command {given[0]!r}. {_instead_of(given[0])}\n")
    args, unknown = parser.parse_known_args(given)
    if unknown:  # argparse would show the usage of `moot`, which lists no option of the command
        commands.choices[args.command].error(f"unrecognized arguments: {' '.join(unknown)}")
    sys.exit(_run(args))


def _instead_of(word: str) -> str:
    import difflib

    if close := difflib.get_close_matches(word, _COMMANDS, 1):
        return f"Did you mean {close[0]!r}?"
    return "To ask a question, put `ask` before it." if " " in word else "`moot --help` lists them."


def _run(args: argparse.Namespace) -> int:
    import asyncio

    import uvloop

    from moot_runtime.errors import MootError

    try:
        with asyncio.Runner(loop_factory=uvloop.new_event_loop) as runner:
            status: int = runner.run(args.run(args))
        sys.stdout.flush()
    except MootError as error:
        print(f"moot: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains again at exit
        return _BROKEN_PIPE
    return status
