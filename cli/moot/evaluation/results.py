"""The results file: a header, then one line for each answer, appended as it arrives."""

import fcntl
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO, Literal

from pydantic import ValidationError

from moot.evaluation.errors import BadFile
from moot_contracts.values import Failure, Mode, Usage, Value
from moot_runtime.errors import describe

VERSION = 1


class Side(Value):
    """One way of answering."""

    mode: Mode
    without: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        if self == BARE:
            return "bare"
        return f"{self.mode} without {', '.join(self.without)}" if self.without else self.mode


BARE = Side(mode="direct")


class Conditions(Value):
    """What must be equal for two answers to be compared."""

    model: str
    instructions: str
    max_tokens: int | None = None
    deadline_seconds: float | None = None


class Header(Value):
    format: Literal["moot-eval"]
    version: int


class Opening(Header):
    conditions: Conditions


class Attempt(Value):
    """One side's answer to one question. It holds no score, so a corrected key or scorer applies to it."""

    side: Side
    question: str
    text: str = ""
    exact: bool = False
    cut_short: bool = False
    failure: Failure | None = None
    retry: bool = False
    usage: Usage = Usage()
    seconds: float = 0
    concurrency: int = 1
    run: str | None = None


class Forgotten(Value):
    """Sets aside a side's earlier answers. Written as a line, so that a kill never loses the others."""

    forget: Side


@dataclass
class Results:
    path: Path
    conditions: Conditions | None = None
    attempts: dict[tuple[Side, str], Attempt] = field(default_factory=dict)

    def take(self, entry: Attempt | Forgotten) -> None:
        if isinstance(entry, Attempt):
            self.attempts[entry.side, entry.question] = entry
        else:
            self.attempts = {key: kept for key, kept in self.attempts.items() if kept.side != entry.forget}

    def settled(self, side: Side, question: str) -> bool:
        attempt = self.attempts.get((side, question))
        return attempt is not None and not attempt.retry


def read_results(path: Path) -> Results:
    try:
        return _parse(path, path.read_bytes())
    except OSError as error:
        raise BadFile(f"Cannot read the results in {path}: {error.strerror}.") from None


def _parse(path: Path, content: bytes) -> Results:
    if not content:
        return Results(path)
    first, *lines = content.split(b"\n")
    results = Results(path, _conditions(path, first))
    # What follows the last newline is a line that a kill cut short.
    for number, line in enumerate(lines[:-1], 2):
        entry = Forgotten if line.startswith(b'{"forget"') else Attempt
        try:
            if line.strip():
                results.take(entry.model_validate_json(line))
        except ValidationError as error:
            raise BadFile(f"{path}, line {number} is damaged ({describe(error)}). Delete it.") from None
    return results


def _conditions(path: Path, line: bytes) -> Conditions:
    try:
        if (version := Header.model_validate_json(line).version) != VERSION:
            raise BadFile(f"{path} is in results format {version}, and this Moot reads format {VERSION}.")
        return Opening.model_validate_json(line).conditions
    except ValidationError:
        raise BadFile(f"{path} is not a results file of moot eval. Name another with --results.") from None


class Recorder:
    def __init__(self, results: Results, file: BinaryIO) -> None:
        self.results = results
        self._file = file

    def check(self, conditions: Conditions, redo: Collection[Side]) -> None:
        """Refuses to add to answers that were given under other conditions."""
        for name, wanted in conditions if self._keeps_any(redo) else ():
            if (held := getattr(self.results.conditions, name)) != wanted:
                raise BadFile(
                    f"{self.results.path} was made with {name} {held!r}, and now it is {wanted!r}. "
                    "Name another file with --results, or start again with --redo all."
                )

    def begin(self, conditions: Conditions, redo: Collection[Side]) -> None:
        if self._keeps_any(redo):
            for side in redo:
                self.add(Forgotten(forget=side))
        else:
            self._file.truncate(0)
            self._write(Opening(format="moot-eval", version=VERSION, conditions=conditions))
            self.results = Results(self.results.path, conditions)

    def add(self, entry: Attempt | Forgotten) -> None:
        self._write(entry)
        self.results.take(entry)

    def _keeps_any(self, redo: Collection[Side]) -> bool:
        return any(side not in redo for side, _ in self.results.attempts)

    def _write(self, value: Value) -> None:
        try:
            self._file.write(value.model_dump_json().encode() + b"\n")
            self._file.flush()
        except OSError as error:
            raise BadFile(f"Cannot write to {self.results.path}: {error.strerror}.") from None


@contextmanager
def recording(path: Path) -> Iterator[Recorder]:
    try:
        file = path.open("a+b")
    except OSError as error:
        raise BadFile(f"Cannot write to {path}: {error.strerror}. Name another with --results.") from None
    with file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise BadFile(f"Another moot eval is writing to {path}. --report shows its progress.") from None
        file.seek(0)
        content = file.read()
        results = _parse(path, content)
        file.truncate(content.rfind(b"\n") + 1)
        try:
            yield Recorder(results, file)
        finally:
            if path.is_file() and not path.stat().st_size:
                path.unlink()
