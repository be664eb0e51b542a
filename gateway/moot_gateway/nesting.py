"""Bounds how deeply a JSON body nests, before anything recurses into it."""

import re
from itertools import accumulate

from moot_runtime.errors import Refused

DEEPEST = 64
_ESCAPE = re.compile(rb"\\.", re.DOTALL)
_OTHER = bytes(set(range(256)) - set(b'[]{}"'))
_STEP = dict.fromkeys(b"[{", 1) | dict.fromkeys(b"]}", -1)
_MOST_CONTAINERS = 500_000


def check(body: bytes) -> None:
    if body.count(b"[") + body.count(b"{") <= DEEPEST:
        return
    brackets = b"".join(_ESCAPE.sub(b"", body).translate(None, _OTHER).split(b'"')[::2])
    if len(brackets) > 2 * _MOST_CONTAINERS:
        raise Refused(413, "request_too_large", f"The body has over {_MOST_CONTAINERS:,} arrays and objects.")
    if any(depth > DEEPEST for depth in accumulate(map(_STEP.__getitem__, brackets))):
        raise Refused(413, "request_too_large", f"The body nests more than {DEEPEST} levels deep.")
