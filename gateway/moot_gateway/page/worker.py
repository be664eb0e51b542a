"""The process that renders Markdown: a line of JSON in, one line out."""

import json
import sys

from moot_gateway.page.markdown import render
from moot_runtime.system.killable import begin

_MEMORY_MB = 1024

if __name__ == "__main__":
    begin(_MEMORY_MB)
    for line in sys.stdin.buffer:
        print(json.dumps(render(**json.loads(line))._asdict()), flush=True)
