"""`moot doctor`."""

import argparse
import asyncio
import json
import logging
from dataclasses import asdict, replace
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from moot.doctor.findings import Check, Finding
    from moot_runtime.settings import Settings

_TO_GIVE_UP = 5
"""A model's own deadline says more than the guard's, so it comes first."""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the findings as JSON")
    parser.add_argument(
        "--measure", action="store_true", help="send each model a full prompt, whatever its server states"
    )
    parser.add_argument(
        "--timeout",
        type=float,
        default=300,
        metavar="S",
        help="seconds for each check (default: %(default)s)",
    )


async def run(args: argparse.Namespace) -> int:
    from moot.doctor.findings import examine
    from moot_runtime.errors import SetupError
    from moot_runtime.observing.secrecy import scrubbed
    from moot_runtime.settings import load

    if not 0 < args.timeout <= 86_400:
        raise SetupError("--timeout must be a number of seconds above 0, and at most a day.")
    logging.basicConfig(level=logging.CRITICAL)  # the findings say it all
    settings = load()
    checks = _checks(settings, args)
    findings: list[Finding] = []
    for task in [asyncio.create_task(examine(*each, args.timeout + _TO_GIVE_UP)) for each in checks]:
        found = [replace(each, text=scrubbed(each.text, settings.secrets())) for each in await task]
        findings += found
        if not args.json:
            print("\n".join(map(_lines, found)), flush=True)
    faults, warnings = (sum(each.status == status for each in findings) for status in ("fail", "warn"))
    if args.json:
        print(json.dumps({"ok": not faults, "findings": list(map(asdict, findings))}, indent=2))
    else:
        print(f"\nFaults: {faults}. Warnings: {warnings}.")
    return 1 if faults else 0


def _checks(settings: Settings, args: argparse.Namespace) -> list[tuple[str, Check]]:
    from moot.doctor import bus, models, outside, stores

    remote = [("gateway", outside.gateway(settings))] if settings.url else []
    if remote and not settings.nats_url:
        return remote  # This machine's settings say nothing about the services there.
    tables = {model: name for name, model in reversed(settings.models.items())}
    in_use = {tables.get(model, model.name): model for model in settings.models_in_use()}
    return [
        *remote,
        ("data", stores.disk(settings)),
        ("nats", bus.check(settings)),
        ("embedder", stores.embedder()),
        ("chroma", stores.chroma(settings)),
        ("graph", stores.graph(settings)),
        ("search", outside.search(settings)),
        ("mcp", outside.tools(settings)),
        *(
            (f"model {name}", models.check(settings, in_use[name], args.timeout, measure=args.measure))
            for name in sorted(in_use)
        ),
    ]


def _lines(finding: Finding) -> str:
    from moot.display import printable

    fix = f"\n{'':6}Fix: {finding.fix}" if finding.fix else ""
    return printable(f"{finding.status:<6}{finding.subject}: {finding.text}{fix}")
