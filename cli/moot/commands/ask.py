"""`moot ask QUESTION`."""

import argparse
import json
import sys

from moot.commands import values


def add_mode(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--mode",
        choices=["auto", "deep", "research", "direct"],
        default="auto",
        help="auto spends the least that answers well; deep asks several experts; "
        "research writes a cited report; direct is the bare model",
    )
    parser.add_argument(
        "--deadline", type=values.deadline, metavar="SECONDS", help="take what there is by then"
    )


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "question",
        nargs="+",
        metavar="QUESTION",
        help="or - to read it from standard input; put -- before one that begins with a minus sign",
    )
    parser.add_argument("--json", action="store_true", help="print the run's whole state")
    add_mode(parser)


async def run(args: argparse.Namespace) -> int:
    from moot.asking import ask
    from moot.client import connect
    from moot.display import Display
    from moot.interrupts import interruptible
    from moot_runtime.errors import MootError
    from moot_runtime.settings import load

    settings = load()
    with interruptible():
        question = sys.stdin.read() if args.question == ["-"] else " ".join(args.question)
    if not question.strip():
        raise MootError("The question is empty.")
    async with connect(settings) as http:
        with Display(show_answer=not args.json) as display:
            state = await ask(
                http, [{"role": "user", "content": question}], args.mode, args.deadline, display
            )
        if args.json:
            print(json.dumps(state, indent=2, ensure_ascii=False), flush=True)
        if state["final_answer"] is None:
            raise MootError(state["error"]["message"] if state["error"] else "The run was cancelled.")
    return 0
