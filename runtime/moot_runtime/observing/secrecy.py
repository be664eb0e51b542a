"""Takes secrets out of text that is about to be logged, stored or shown."""

import os
import re
from collections.abc import Iterable

_NAMED_AS_SECRET = re.compile(r"(KEY|TOKEN|SECRET|PASSWORD)$")
_CREDENTIALS = re.compile(r"//(?:[^/@:\s]{0,200}:(?!\d+/)\S{1,500}|[^/\s]{1,500})@")
_SHORTEST = 8
"""Anything shorter would also match ordinary words."""


def scrubbed(text: str, known: Iterable[str | None] = ()) -> str:
    """Without those secrets, those of the environment, and the credentials in any URL."""
    of_environment = (value for name, value in os.environ.items() if _NAMED_AS_SECRET.search(name))
    for secret in (*known, *of_environment):
        if secret and len(secret) >= _SHORTEST:
            text = text.replace(secret, "[key]")
    return _CREDENTIALS.sub("//", text)
