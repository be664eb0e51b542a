"""The user's documents and fact files: the jobs that change them, and what is stored about them."""

from typing import Literal

from moot_contracts.values import Token, Value

CATALOG = "moot.sources.v1"
"""The latest record on each of `<owner>.source.<ID>`, `<owner>.shelf` and `<owner>.ticket`."""
JOBS = "moot.ingest.v1"
"""`<lane>.<owner>.<ticket>`, until the job is done."""
UPLOADS = "moot.uploads.v1"
TEXTS = "moot.texts.v1"

Kind = Literal["document", "facts"]
Lane = Literal["read", "remove", "slow"]
"""Each has slots of its own, so that hours of work for a model hold up nothing else."""


class Change(Value):
    """A file to read, or a source to remove."""

    name: str
    origin: str = ""
    """Where the client keeps the file. A name belongs to one origin at a time."""
    format: str = ""
    """`facts`, or a kind of document, such as `pdf`."""
    digest: str = ""
    """The file's SHA-256."""
    size: int = 0


class IngestJob(Value):
    """Changes to one owner's sources. The job's upload holds their files, end to end."""

    owner: Token
    action: Literal["add", "remove", "mend"]
    """`mend` embeds again whatever stored text has no vectors."""
    ticket: int = 0
    """Orders the changes to a source, whichever replica finishes first."""
    changes: tuple[Change, ...] = ()
    extract: bool = False


class Revision(Value):
    """One reading of a file. It is stored whole before a record points to it, and never changes."""

    ticket: int
    kind: Kind
    digest: str
    size: int
    passages: int = 0
    facts: int = 0
    extracted: bool = False


class SourceRecord(Value):
    """One source. Each ticket in it only rises, so jobs may run twice, at once or out of order."""

    id: str
    name: str = ""
    """Empty once the source is removed."""
    origin: str = ""
    held: Revision | None = None
    asked: int = 0
    applied: int = 0
    """The job that `held`, or its absence, comes from."""
    failed: int = 0
    finished: int = 0
    error: str | None = None
    """Why job `failed` did."""
    waiting: str | None = None
    """What is holding up a job that will be tried again."""
    stale: tuple[int, ...] = ()
    """Revisions that are still to be erased."""
    graphed: bool = False
    """Whether it has ever had facts."""
    updated_at: float = 0


class Shelf(Value):
    """An owner's sources as a whole. It is written after every change, so its sequence is their version."""

    id: str
    """Random. It names what is derived from them, which therefore never outlives or crosses a catalog."""
    document: str | None = None
    """The ID of any one document, if there is one."""


class TextPart(Value):
    """Up to 16 of a document's passages, in order, each with its page."""

    title: str
    passages: tuple[tuple[int | None, str], ...]
