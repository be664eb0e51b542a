"""Turns the chunks of several writers and attempts into the two texts that a chat client shows."""

from collections import defaultdict

from moot_contracts.hints import Chunk
from moot_contracts.messages import Drafted, Ended, Held, Joined, Merge, Message, Planned, Result, Think
from moot_runtime import markup


class Contradiction(Exception):
    """The answer no longer begins with what the client was sent."""


class Content:
    """Lets out only text that continues what has been sent, so that two attempts are never spliced."""

    def __init__(self) -> None:
        self._sent: list[str] = []
        self._reached: defaultdict[tuple[str, int], int] = defaultdict(int)

    def add(self, chunk: Chunk) -> str:
        attempt = chunk.writer, chunk.attempt
        if chunk.offset != self._reached[attempt]:
            return ""  # a repeat, or text beyond a gap that only the stored answer can fill
        self._reached[attempt] += len(chunk.text)
        return self._continue(chunk.offset, chunk.text)

    def finish(self, answer: str) -> str:
        if len(answer) < len(self._sent):
            raise Contradiction
        return self._continue(0, answer)

    def _continue(self, offset: int, text: str) -> str:
        overlap = "".join(self._sent[offset : offset + len(text)])
        if not text.startswith(overlap):
            raise Contradiction
        self._sent += text[len(overlap) :]
        return text[len(overlap) :]


class Reasoning:
    """Progress and drafts, one writer at a time: the others wait until the one that is speaking is done."""

    def __init__(self) -> None:
        self._waiting: dict[str, str] = {}
        self._done: set[str] = set()
        self._quiet = False

    def add(self, chunk: Chunk) -> str:
        if chunk.writer not in self._done:
            self._waiting[chunk.writer] = self._waiting.get(chunk.writer, "") + chunk.text
        return self._drain()

    def tell(self, message: Message) -> str:
        # An answer that streams straight through needs no commentary before it.
        if isinstance(message, Planned):
            self._quiet = message.plan.live and len(message.plan.assignments) == 1
        if isinstance(message, Joined):
            self._done |= self._waiting.keys()
        self._done.add(message.subject)
        if not self._quiet and (line := progress(message)):
            spoke = message.subject in self._waiting
            self._waiting[message.subject] = (
                self._waiting.get(message.subject, "") + "\n" * spoke + f"[{line}]\n\n"
            )
        return self._drain()

    def _drain(self) -> str:
        text = ""
        for writer in list(self._waiting):
            text += self._waiting[writer]
            if writer not in self._done:
                self._waiting[writer] = ""
                break
            del self._waiting[writer]
        return text


def progress(message: Message) -> str | None:
    """What a stored message means, in a few words."""
    match message:
        case Held():
            return "Waiting for an answer to the same question"
        case Ended() if message.match:
            return f"From the cache, as the answer to: {markup.escaped(message.match.question)}"
        case Planned(plan=plan):
            return f"Asking {', '.join(dict.fromkeys(a.branch for a in plan.assignments if not a.after))}"
        case Result(finding=finding):
            return f"{finding.assignment.branch} {finding.status}"
        case Think():
            return "Not sure yet; thinking it through"
        case Merge():
            return "The critic objected; revising" if message.round else "Merging"
        case Drafted():
            return "Checking"
    return None
