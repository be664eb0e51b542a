"""`moot runs [ID]`."""

import argparse
import json
import time
from functools import partial
from typing import Any
from urllib.parse import quote

from moot.commands import values

_MOST_LISTED = 100


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", metavar="ID", help="the run to show")
    parser.add_argument("--json", action="store_true", help="print what the gateway returns")
    parser.add_argument(
        "--limit",
        type=partial(values.count, most=_MOST_LISTED),
        default=20,
        help=f"how many to list, up to {_MOST_LISTED} (default: %(default)s)",
    )
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--cancel", action="store_true", help="stop the run")
    action.add_argument("--erase", action="store_true", help="stop the run and delete all of it")


async def run(args: argparse.Namespace) -> int:
    from moot.client import check, connect
    from moot.display import printable
    from moot_runtime.errors import MootError
    from moot_runtime.settings import load

    if (args.cancel or args.erase) and not args.id:
        raise MootError("Name the run: moot runs ID --cancel, or --erase.")
    path = f"/v1/runs/{quote(args.id, safe='')}" if args.id else f"/v1/runs?limit={args.limit}"
    async with connect(load(), will_ask=False) as http:
        if args.erase:
            await check(await http.delete(path))
            return 0
        reply = (await check(await (http.post(f"{path}/cancel") if args.cancel else http.get(path)))).json()
        if args.json:
            print(json.dumps(reply, indent=2, ensure_ascii=False))
        else:
            print(
                printable(_story(reply) if args.id else "\n".join(map(_row, reply["data"])) or "No runs yet.")
            )
    return 0


def _row(run: dict[str, Any]) -> str:
    when = time.strftime("%Y-%m-%d %H:%M", time.localtime(run["created_at"]))
    return f"{run['id']}  {when}  {run['status']:<9}  {run['mode']:<8}  {' '.join(run['query'].split())[:60]}"


def _story(state: dict[str, Any]) -> str:
    from moot.display import summary

    steps = [
        f"  {step['start'] - state['created_at']:6.1f} s  +{step['end'] - step['start']:5.1f} s  "
        f"{step['node']}: {step['outcome']}"
        for step in state["agent_history"]
    ]
    outcome = state["final_answer"] or (state["error"] or {}).get("message")
    footer = "\n".join([*steps, *state["notes"], f"{state['status']} · {summary(state)}"])
    return "\n\n".join(filter(None, [f"> {state['query']}", outcome, footer]))
