"""Compare Moot with the bare model on a file of questions and answers."""

import argparse
from collections.abc import Callable
from pathlib import Path

from moot.commands import values

INSTRUCTIONS = "Think step by step, then give the final answer on the last line as 'Answer: ...'"
MODES = ("auto", "deep", "research")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", type=Path, metavar="FILE", help="questions and answers: JSONL, JSON, CSV or TSV"
    )
    _reading(parser.add_argument_group("reading the file").add_argument)
    _asking(parser.add_argument_group("asking").add_argument)
    _reporting(parser.add_argument_group("results"))


async def run(args: argparse.Namespace) -> int:
    from moot.evaluation.sitting import evaluate

    await evaluate(args)
    return 0


def _reading(add: Callable[..., object]) -> None:
    add("-n", "--sample", type=values.count, metavar="N", help="use N rows, chosen by the seed")
    add("--seed", type=int, default=0, help="seed of the sample and of the order (default 0)")
    add("--question-column", metavar="NAME", help="if it is not called question")
    add("--answer-column", metavar="NAME", help="if it is not called answer or answers")
    add("--score-as", metavar="KIND", help="number, digits, expression, set, list, boolean, datetime or text")
    add("--decimal", choices=("point", "comma"), help="the decimal mark of the file's answers")
    add("--dates", choices=("dmy", "mdy"), help="the order of answers such as 01/02/2030")


def _asking(add: Callable[..., object]) -> None:
    several = {"action": "extend", "default": []}
    add(
        "--mode",
        **several,
        type=_modes,
        metavar="M,…",
        help="auto (default), deep or research; several to compare",
    )
    add("--without", **several, type=_names, metavar="BRANCH,…", help="leave out branches, such as math")
    add("--only", choices=("bare", "moot"), help="ask one side now; the other can be added later")
    add(
        "--instructions", default=INSTRUCTIONS, metavar="TEXT", help="system turn for both sides; '' for none"
    )
    add("--max-tokens", type=values.count, metavar="N", help="longest answer, for both sides")
    add("--deadline", dest="deadline_seconds", type=values.deadline, metavar="SECONDS", help="for each run")
    add("-j", "--concurrency", type=values.count, default=1, metavar="N", help="runs at once (default 1)")


def _reporting(group: argparse._ArgumentGroup) -> None:
    add = group.add_argument
    add("--results", type=Path, metavar="PATH", help="where answers are kept (default ./NAME.results.jsonl)")
    add("--by", action="extend", default=[], type=_names, metavar="COLUMN,…", help="break accuracy down")
    add("--wrong", action="store_true", help="list the wrong answers, as the scorer read them")
    add("--json", action="store_true", help="print the report as JSON, with every row")
    either = group.add_mutually_exclusive_group().add_argument
    either("--report", action="store_true", help="ask nothing; report on the answers so far")
    either("--redo", choices=("bare", "moot", "all"), help="discard those stored answers and ask again")


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def _modes(text: str) -> list[str]:
    if not set(_names(text)) <= set(MODES):
        raise argparse.ArgumentTypeError(f"choose from {', '.join(MODES)}; direct is the bare side")
    return _names(text)
