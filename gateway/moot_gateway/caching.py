"""Whether a run goes to the cache first, and on what terms."""

import re

from moot_contracts.values import Lookup, Run
from moot_runtime.flow import CACHE
from moot_runtime.host import Host

_PATIENCE = 4.5
"""Seconds beyond `cache.timeout`."""
_SHARE_OF_THE_RUN = 0.2
"""A cache that has died unnoticed holds a run up for the lesser of those seconds and this share."""


async def lookup_for(run: Run, cache_control: str, host: Host) -> Lookup | None:
    """Directives that are unknown or malformed are ignored, as in HTTP."""
    directives = [directive.strip() for directive in cache_control.lower().split(",")]
    ages = [int(age[1]) for each in directives if (age := re.fullmatch(r'max-age="?([0-9]{1,12})"?', each))]
    max_age = 0 if "no-cache" in directives else min(ages, default=None)
    store = "no-store" not in directives
    useless = run.mode == "direct" or (max_age == 0 and not store)
    cache = host.settings.cache
    if useless or not cache.enabled or not await host.roster.has(CACHE):
        return None
    patience = min(cache.timeout + _PATIENCE, _SHARE_OF_THE_RUN * (run.deadline - run.accepted_at))
    return Lookup(by=run.accepted_at + patience, max_age=max_age, store=store)
