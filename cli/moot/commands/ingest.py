"""`moot ingest PATH…`."""

import argparse
import contextlib
import sys
from collections.abc import Callable, Iterator
from pathlib import Path


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="a file or a folder")
    parser.add_argument("--facts", action="store_true", help="also have the model extract facts (slow)")
    parser.add_argument("--prune", action="store_true", help="remove sources whose files have left a folder")


async def run(args: argparse.Namespace) -> int:
    from moot.client import connect
    from moot.display import printable
    from moot.ingesting import finding, remote, sending
    from moot.ingesting.report import Report
    from moot.interrupts import interruptible
    from moot_runtime.settings import load

    settings, report = load(), Report()
    with interruptible():
        found = finding.find(args.paths)
    for name, reason in found.faults:
        report.fault(name, reason)
    if not (found.files or found.folders):
        return 1
    async with connect(settings, will_ask=args.facts) as http:
        stored = {source["name"]: source for source in await remote.listed(http)}
        origins = {name: source["origin"] for name, source in stored.items()}
        with interruptible():
            files = sending.changed(finding.names(found.files, origins), stored, args.facts, report)
            gone = [stored[name] for name, origin in origins.items() if found.has_lost(origin)]
        with _progress(len(files)) as advance:
            await sending.send(http, files, args.facts, report, advance)
        if args.prune:
            report.take(await remote.remove(http, gone))
    print(report)
    if skips := found.skips():
        print(printable(skips))
    if gone and not args.prune:
        print(f"Gone from the folder but still searched: {len(gone):,}. To remove them, add --prune.")
    return report.status


@contextlib.contextmanager
def _progress(total: int) -> Iterator[Callable[[int], None]]:
    if not (total and sys.stderr.isatty()):
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress, SpinnerColumn

    columns = SpinnerColumn(), *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task("Ingesting", total=total)
        yield lambda count: progress.advance(task, count)
