"""Turns the chunks of several writers and attempts into the texts and tool calls that a client is sent."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from moot_contracts.hints import Channel, Chunk
from moot_contracts.messages import Drafted, Ended, Held, Joined, Merge, Message, Planned, Result, Think
from moot_contracts.values import ToolCall
from moot_runtime.bounds import first_stop
from moot_runtime.text import markup


class Contradiction(Exception):
    """The answer no longer begins with what the client was sent."""


@dataclass(frozen=True)
class Piece:
    of: Channel | ToolCall
    text: str
    index: int = 0
    """Of the tool call, in the order in which they were sent."""
    first: bool = False


class Transcript:
    def __init__(self, stops: Sequence[str]) -> None:
        self._content, self._reasoning, self._stops = Content(), Reasoning(), Stops(stops)
        self._calls: dict[ToolCall, Content] = {}
        self._caller: tuple[str, int] | None = None
        """The attempt that began the tool calls."""

    def add(self, heard: Chunk | Message) -> Piece | None:
        if not isinstance(heard, Chunk):
            piece = Piece("reasoning", self._reasoning.tell(heard))
        elif heard.call:
            self._caller = self._caller or (heard.writer, heard.attempt)
            if heard.call not in self._calls and self._caller != (heard.writer, heard.attempt):
                raise Contradiction
            piece = self._of_call(heard.call, lambda arguments: arguments.add(heard))
        elif heard.channel == "content":
            piece = Piece("content", self._content.add(self._stops.clear(heard)))
        else:
            piece = Piece("reasoning", self._reasoning.add(heard))
        return piece if piece.text or piece.first else None

    def finish(self, answer: str, calls: Sequence[ToolCall]) -> list[Piece]:
        """What is still to be sent of the stored answer."""
        stored = {ToolCall(id=call.id, name=call.name): call.arguments for call in calls}
        if self._calls.keys() - stored.keys():
            raise Contradiction
        pieces = [Piece("content", self._content.finish(answer))]
        pieces += [self._of_call(call, partial(Content.finish, answer=text)) for call, text in stored.items()]
        return [piece for piece in pieces if piece.text or piece.first]

    def _of_call(self, call: ToolCall, advance: Callable[[Content], str]) -> Piece:
        first = call not in self._calls
        text = advance(self._calls.setdefault(call, Content()))
        return Piece(call, text, list(self._calls).index(call), first)


class Stops:
    """Holds back text that may be the start of a stop sequence, for a back end may ignore them."""

    def __init__(self, stops: Sequence[str]) -> None:
        self._stops = stops
        self._starts = {stop[:length] for stop in stops for length in range(1, len(stop))}
        self._longest = max(map(len, stops), default=0)
        self._held: dict[tuple[str, int], tuple[int, str]] = {}
        """For each attempt, the offset and text of what has not been let out."""

    def clear(self, chunk: Chunk) -> Chunk:
        """The chunk of what is now safe to send, which may be nothing."""
        if not self._stops:
            return chunk
        offset, text = self._held.get(attempt := (chunk.writer, chunk.attempt), (0, ""))
        if chunk.offset == offset + len(text):
            text += chunk.text
        stop = first_stop(text, self._stops)
        end = len(text) if stop is None else stop
        tail = range(max(0, len(text) - self._longest), end)
        safe = next((place for place in tail if text[place:] in self._starts), end)
        self._held[attempt] = offset + safe, text[safe : safe + 2 * self._longest]
        return chunk.model_copy(update={"offset": offset, "text": text[:safe]})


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
