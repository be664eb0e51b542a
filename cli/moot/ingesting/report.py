"""Counts what became of each source, and names those that went wrong."""

import sys
from collections import Counter
from collections.abc import Iterable

from moot.display import printable
from moot.ingesting.remote import Source

_ORDER = ("added", "updated", "unchanged", "removed", "pending", "failed")


class Report:
    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()

    def fault(self, name: str, reason: str, outcome: str = "failed") -> None:
        self.counts[outcome] += 1
        said = reason if reason.startswith(name) else f"{name}: {reason}"
        print(printable(f"moot: {said}"), file=sys.stderr)

    def take(self, outcomes: Iterable[Source]) -> None:
        for each in outcomes:
            if each["outcome"] == "failed":
                kept = " (the earlier version is kept)" if each["sha256"] else ""
                self.fault(each["name"], each["error"] + kept)
            elif each["outcome"] == "pending":
                self.fault(each["name"], f"not done yet: {each['error']}", "pending")
            else:
                self.counts[each["outcome"]] += 1
                if each["outcome"] in ("added", "updated"):
                    self.counts.update(passages=each["passages"], facts=each["facts"])

    @property
    def status(self) -> int:
        return int(bool(self.counts["failed"] or self.counts["pending"]))

    def __str__(self) -> str:
        line = ", ".join(f"{self.counts[key]:,} {key}" for key in _ORDER if self.counts[key]) or "No files"
        sizes = [f"{key}: {self.counts[key]:,}" for key in ("passages", "facts") if self.counts[key]]
        return line + (f" ({', '.join(sizes)})." if sizes else ".")
