"""What a check reports, and the guard that keeps one check's failure from hiding the others."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import dataclass, replace
from typing import Literal

from moot_runtime.errors import MootError


@dataclass(frozen=True)
class Finding:
    status: Literal["ok", "warn", "fail"]
    text: str
    fix: str | None = None
    subject: str = ""


Check = AsyncIterator[Finding]


def ok(text: str) -> Finding:
    return Finding("ok", text)


def warn(text: object, fix: str) -> Finding:
    """Moot works, but less well than it could."""
    return Finding("warn", str(text), fix)


def fail(text: object, fix: str) -> Finding:
    return Finding("fail", str(text), fix)


async def examine(subject: str, check: Check, seconds: float) -> list[Finding]:
    found = []
    try:
        async with asyncio.timeout(seconds):
            async for finding in check:
                found.append(finding)
    except TimeoutError:
        found.append(
            fail(f"The check did not end in {seconds:g} s.", "If it is only slow or busy, raise --timeout.")
        )
    except MootError as error:
        found.append(fail(error, "Correct the setting that this names."))
    except Exception as error:  # noqa: BLE001  Its text may hold a secret.
        found.append(
            fail(f"The check broke ({type(error).__name__}).", "See that its URL names the right program.")
        )
    return [replace(finding, subject=finding.subject or subject) for finding in found]
