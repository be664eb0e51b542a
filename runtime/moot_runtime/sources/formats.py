"""Which files Moot takes as sources, by their names."""

from pathlib import PurePosixPath

from moot_runtime.graph import files
from moot_runtime.reading import formats

FACTS = "facts"
"""Any file of rows. Only reading it tells whether they are facts."""
FORMATS = formats.SUFFIXES | dict.fromkeys(files.SUFFIXES, FACTS)
UNSUPPORTED = f"Moot reads only files ending in {', '.join(FORMATS)}"


def format_of(name: str) -> str | None:
    return FORMATS.get(PurePosixPath(name).suffix.lower())
