"""The process that parses HTML, PDF and Word: a line of JSON and the file's bytes in, one line out."""

import json
import logging
import sys
import warnings
from dataclasses import asdict

from moot_runtime.reading.formats import Document, UnreadableFile
from moot_runtime.system.killable import begin

_LXML_OUT_OF_MEMORY = 2


def _read(data: bytes, kind: str, web: bool, charset: str | None) -> Document:
    if kind == "pdf":
        from moot_runtime.reading.pdf import read_pdf

        return read_pdf(data)
    if kind == "word":
        from moot_runtime.reading.word import read_word

        return read_word(data)
    from moot_runtime.reading.html import read_html

    return read_html(data, charset, web)


def _reply(size: int, kind: str, web: bool, charset: str | None) -> str:
    try:
        return json.dumps(asdict(_read(sys.stdin.buffer.read(size), kind, web, charset)))
    except UnreadableFile as error:
        return json.dumps({"unreadable": str(error)})
    except Exception as error:  # noqa: BLE001 - what a parser raises on a damaged file is not documented
        if isinstance(error, MemoryError) or getattr(error, "code", None) == _LXML_OUT_OF_MEMORY:
            return json.dumps({"unreadable": "reading it needs too much memory", "spent": True})
        return json.dumps({"unreadable": f"it is corrupt, or not a {kind} file ({type(error).__name__})"})


def main(memory_mb: int) -> None:
    logging.disable()  # The libraries quote the file in their complaints.
    warnings.simplefilter("ignore")
    sys.setrecursionlimit(10_000)  # Unclosed tags nest as deep as lxml allows.
    begin(memory_mb)
    while line := sys.stdin.buffer.readline():
        print(_reply(*json.loads(line)), flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]))
