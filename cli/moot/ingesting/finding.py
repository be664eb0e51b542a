"""Finds the files under the paths that the user gave, and a name for each that no other file has."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote_to_bytes

from moot_runtime.sources.formats import UNSUPPORTED, format_of

# Word's lock files, and what macOS adds to a zip archive.
_HIDDEN = (".", "~$", "__MACOSX")
_SPREADSHEETS = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers")
_AS_CSV = "To add a spreadsheet, save it as CSV."


@dataclass
class Found:
    files: dict[Path, Path] = field(default_factory=dict)
    """Each with the folder that its name is relative to."""
    folders: list[Path] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)
    unsupported: Counter[str] = field(default_factory=Counter)
    """Skipped files, by their ending."""
    faults: list[tuple[str, str]] = field(default_factory=list)

    def skips(self) -> str:
        """What was passed over, if anything."""
        said = {why: f"{count:,} {why}" for why, count in sorted(self.skipped.items())}
        if endings := [ending for ending, _ in self.unsupported.most_common() if ending]:
            said["unsupported"] += f" ({', '.join(endings[:5])}{', …' * (len(endings) > 5)})"
        advice = f" {_AS_CSV}" * any(ending in _SPREADSHEETS for ending in endings)
        return f"Skipped: {', '.join(said.values())}.{advice}" if said else ""

    def has_lost(self, origin: str) -> bool:
        """Whether that file was in one of the folders and is certainly gone, not just out of reach."""
        path = path_of(origin)
        if path and path not in self.files and any(map(path.is_relative_to, self.folders)):
            try:
                path.lstat()
            except OSError as error:
                return isinstance(error, FileNotFoundError | NotADirectoryError)
        return False


def locate(path: Path) -> Path:
    """The same however it was reached. A link to a file keeps its own name, as it does within a folder."""
    return path.resolve() if os.path.isdir(path) else path.parent.resolve() / path.name  # noqa: PTH112


def path_of(origin: str) -> Path | None:
    """The reverse of `Path.as_uri`."""
    local = origin.startswith("file:///")
    return Path(os.fsdecode(unquote_to_bytes(origin.removeprefix("file://")))) if local else None


def find(paths: Iterable[Path]) -> Found:
    found = Found()
    for given in paths:
        try:
            given.stat()
        except OSError as error:
            found.faults.append((str(given), error.strerror or "it cannot be opened"))
            continue
        path = locate(given)
        if path.is_dir():
            found.folders.append(path)
            for file in _walk(path, found):
                found.files.setdefault(file, path.parent)
        elif path.is_file() and format_of(path.name):
            found.files.setdefault(path, path.parent)
        else:
            found.faults.append(
                (str(given), _AS_CSV if path.suffix.lower() in _SPREADSHEETS else UNSUPPORTED)
            )
    return found


def names(files: Mapping[Path, Path], known: Mapping[str, str]) -> dict[Path, str]:
    """`known` gives the origin of each name in use. A file keeps its name; a new one grows until free."""
    name_of, taken, chosen = {origin: name for name, origin in known.items()}, set(known), {}
    for file, base in files.items():
        name = name_of.get(file.as_uri()) or next(n for n in _candidates(file, base) if n not in taken)
        taken.add(name)
        chosen[file] = name
    return chosen


def _candidates(file: Path, base: Path) -> Iterator[str]:
    for folder in (base, *base.parents):
        text = os.fsencode(file.relative_to(folder)).decode(errors="replace")
        yield (name := re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text))
    for number in range(2, 2**31):
        yield f"{number}/{name}"


def _walk(root: Path, found: Found) -> Iterator[Path]:
    def unreadable(error: OSError) -> None:
        found.faults.append((error.filename, error.strerror or "it cannot be opened"))

    for folder, folders, files in os.walk(root, onerror=unreadable):
        folders.sort()
        inner = set(folders)
        for name in [*folders, *sorted(files)]:
            path, is_folder = Path(folder, name), name in inner
            if name.startswith(_HIDDEN):
                found.skipped["hidden"] += 1
            elif is_folder and path.is_symlink():
                found.skipped["linked folders"] += 1
            elif not is_folder:
                # A broken link is named when it fails to open, but a pipe would be waited on for ever.
                if format_of(name) and (os.path.isfile(path) or not os.path.exists(path)):  # noqa: PTH110, PTH113
                    yield path
                else:
                    found.skipped["unsupported"] += 1
                    found.unsupported[path.suffix.lower()] += 1
        folders[:] = [name for name in folders if not name.startswith(_HIDDEN)]
