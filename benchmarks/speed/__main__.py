"""Runs the parts one after another. Nothing else should be running on the machine."""

import argparse
from pathlib import Path

import uvloop

from benchmarks.speed import bus, cold, mix, questions, simulated, sizes, streaming

_PARTS = (
    *(bus.empty, bus.parallel, bus.stored, simulated.simulated, cold.cold),
    *(sizes.sizes, sizes.memory, streaming.streaming, mix.mix),
)
PARTS = {part.__name__: part for part in _PARTS}


async def main(options: argparse.Namespace) -> None:
    for name in options.parts or PARTS:
        await PARTS[name](options)


parser = argparse.ArgumentParser(
    prog="make bench ARGS=",
    description=__doc__,
    epilog="parts:\n"
    + "".join(f"  {name:<12}{part.__doc__}\n".replace("%", "%%") for name, part in PARTS.items()),
    formatter_class=argparse.RawDescriptionHelpFormatter,
)
parser.add_argument("parts", nargs="*", metavar="PART", help="by default, all")
parser.add_argument("--mix", type=Path, default=questions.FOLDER, help="a folder like benchmarks/data/mix")
parser.add_argument("--seed", type=int, default=0)
parser.add_argument("-n", type=int, default=4, help="for mix: questions of each kind (default: %(default)s)")
parser.add_argument("--sides", nargs="+", choices=mix.SIDES, default=list(mix.SIDES), help="for mix")
parser.add_argument(
    "--kinds", nargs="+", choices=questions.KINDS, default=list(questions.KINDS), help="for mix"
)
parser.add_argument("--save", type=Path, help="for mix: keeps each answer in this file, and resumes from it")
options = parser.parse_args()
if unknown := set(options.parts) - PARTS.keys():
    parser.error(f"there is no part {unknown.pop()}; there are {', '.join(PARTS)}")
uvloop.run(main(options))
