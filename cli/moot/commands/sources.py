"""`moot sources`."""

import argparse
import json
import sys
from pathlib import Path
from typing import Any


def configure(parser: argparse.ArgumentParser) -> None:
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--json", action="store_true", help="list them with every field")
    action.add_argument(
        "--remove", nargs="+", metavar="SOURCE", help="a name, an ID, or the file or folder that was ingested"
    )
    action.add_argument("--export-facts", action="store_true", help="print every fact as JSON Lines")


async def run(args: argparse.Namespace) -> int:
    from moot.client import check, connect
    from moot.display import printable
    from moot.ingesting import remote
    from moot.ingesting.report import Report
    from moot_runtime.settings import load

    async with connect(load(), will_ask=False) as http:
        if args.export_facts:
            async with http.stream("GET", f"{remote.PATH}/facts") as response:
                async for chunk in (await check(response)).aiter_bytes():
                    sys.stdout.buffer.write(chunk)
            return 0
        sources = await remote.listed(http)
        if args.remove:
            chosen = {source["id"]: source for given in args.remove for source in _meant(given, sources)}
            report = Report()
            report.take(await remote.remove(http, list(chosen.values())))
            print(report)
            return report.status
    if args.json:
        print(json.dumps(sources, indent=2, ensure_ascii=False))
    else:
        print(printable("\n".join(map(_row, sources))) or "No sources yet. Add some with: moot ingest PATH")
    return 0


def _meant(given: str, sources: list[dict[str, Any]]) -> list[dict[str, Any]]:
    from moot.ingesting.finding import locate
    from moot_runtime.errors import MootError

    place = locate(Path(given)).as_uri().rstrip("/")
    found = [source for source in sources if given in (source["name"], source["id"])]
    if given and not found:
        found = [source for source in sources if f"{source['origin']}/".startswith(f"{place}/")]
    if not found:
        near = [source["name"] for source in sources if source["name"].endswith(f"/{given}")]
        hint = f"Did you mean {near[0]!r}?" if len(near) == 1 else "`moot sources` lists them."
        raise MootError(f"There is no source {given!r}, so nothing was removed. {hint}")
    return found


def _row(source: dict[str, Any]) -> str:
    counts = {"passage": source["passages"], "fact": source["facts"]}
    sizes = ", ".join(f"{count:,} {unit}{'s' * (count != 1)}" for unit, count in counts.items() if count)
    reason = (source["error"] or "").removeprefix(f"{source['name']}, ").removeprefix(f"{source['name']}: ")
    error = f"  ({reason})" if reason else ""
    return f"{source['status']:<8} {sizes:<24} {source['name']}{error}"
