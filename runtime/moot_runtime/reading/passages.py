"""Cutting text into sentences, and into passages that the embedder can read whole."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise

LENGTH = 900
"""The most characters in a passage, heading included. The embedder reads 256 tokens."""
_HEADING_LENGTH = 200

_HEADING = re.compile(r"(#{1,6}) +\S")
_ITEM = re.compile(r"\s*(?:[-*+•]|\d{1,3}[.)])\s")
_STOP = re.compile(r"""(?<![.!?…])[.!?…]++["'”’»)\]]*+(?:\[\d+\])*+\s++|[。！？।؟]++[」』”’）]*+\s*+""")
_WORD_BEFORE = re.compile(r"[\w.]*\Z")
_INITIALS = re.compile(r"(?:[^\W\d_]{1,2}\.)*[^\W\d_]")
# "842 m", "20 ms", "30 °C", "230 V". A capital after a year is an initial: "In 1999 J. Smith".
_UNIT = re.compile(r"(?:\d\s(?!vs?\Z|cf\Z)[a-z]{1,3}|[°/][A-Za-z]|(?<!\d{3})\d\s[A-Z])\Z")
_TITLES = "mr mrs ms dr prof st mt ft gen col lt sgt capt rev hon sen rep gov pres vs v cf e.g i.e approx"
_SHORT = "inc ltd co corp bros jr sr etc al dept univ ave no nos fig figs vol p pp ch sec art eq ca est"
_MONTHS = "jan feb mar apr jun jul aug sep sept oct nov dec"
_NEVER_LAST = frozenset(_TITLES.split())
_SELDOM_LAST = frozenset(f"{_SHORT} {_MONTHS}".split())
_OPENER = re.compile(
    r"(?:The|This|That|These|Those|There|It|Its|He|She|They|We|You|His|Her|Their|Our|In|On|At|As|An?|I|But"
    r"|However|After|When|If|For|Since|Then|What|Who|How|Why)[ ,]"
)


def sentences(text: str) -> list[str]:
    """Each on one line. A heading, a list item and a table row count as sentences."""
    return [" ".join(words) for piece in _sentences(text) if (words := piece.split())]


def passages(text: str) -> list[str]:
    """Cut between paragraphs, else between sentences. Each begins with the heading that it stands under."""
    found: list[str] = []
    for heading, body in _sections(text):
        lead = f"{heading}\n\n" if heading else ""
        pieces = _pack(body, LENGTH - len(lead), (_paragraphs, _sentences, _lines, _words))
        found += [lead + piece for piece in map(str.strip, pieces) if piece] or [heading] * bool(heading)
    return found


def _sections(text: str) -> Iterator[tuple[str, str]]:
    """A heading with nothing under it but a deeper one stays on top of that one."""
    heading, depth, fenced = "", 0, False
    body: list[str] = []
    for line in _lines(text):
        fenced ^= line.lstrip().startswith(("```", "~~~"))
        marks = None if fenced or len(line) > _HEADING_LENGTH else _HEADING.match(line)
        if not marks:
            body.append(line)
            continue
        under = "".join(body)
        if under.strip() or len(marks[1]) <= depth or len(heading + line) > _HEADING_LENGTH:
            yield heading, under
            heading = ""
        heading, depth, body = f"{heading}\n{line}".strip(), len(marks[1]), []
    yield heading, "".join(body)


def _pack(text: str, room: int, cutters: Sequence[Callable[[str], Iterable[str]]]) -> Iterator[str]:
    """Fills each piece with whole parts; only a part that is too long by itself gets the next cutter."""
    if not cutters:
        yield from (text[start : start + room] for start in range(0, len(text), room))
        return
    held = ""
    for part in cutters[0](text):
        length = len(part.rstrip())
        if length > room and len(held) < room // 4:  # A title is no passage by itself.
            held, part = "", held + part
        elif len(held) + length > room:
            yield held
            held = ""
        if length > room:
            *full, part = _pack(part, room, cutters[1:])
            yield from full
        held += part
    yield held


def _cut(text: str, places: Iterable[int]) -> Iterator[str]:
    return (text[start:end] for start, end in pairwise([0, *places, len(text)]) if start < end)


def _paragraphs(text: str) -> Iterator[str]:
    return _cut(text, (gap.end() for gap in re.finditer(r"\n[ \t\r]*+\n", text)))


def _lines(text: str) -> list[str]:
    return text.splitlines(keepends=True)


def _words(text: str) -> Iterator[str]:
    return _cut(text, (gap.end() for gap in re.finditer(r"\s+", text)))


def _sentences(text: str) -> Iterator[str]:
    for block in _cut(text, _hard_breaks(text)):
        if _is_row(block) or _HEADING.match(block):
            yield block
        else:
            yield from _cut(block, (stop.end() for stop in _STOP.finditer(block) if _ends(block, stop)))


def _is_row(line: str) -> bool:
    return " | " in line


def _hard_breaks(text: str) -> Iterator[int]:
    """Other line breaks are only where the text was wrapped."""
    place, closed = 0, False
    for line in _lines(text):
        alone = not line.strip() or _is_row(line) or bool(_HEADING.match(line))
        if closed or alone or _ITEM.match(line):
            yield place
        place, closed = place + len(line), alone


def _ends(text: str, stop: re.Match[str]) -> bool:
    if stop[0][0] not in ".!?…":
        return True
    if text[stop.end() : stop.end() + 1].islower():
        return False
    if stop[0].rstrip() != ".":
        return True
    near = max(0, stop.start() - 12)
    if _UNIT.search(text, near, stop.start()) and not text[stop.end() : stop.end() + 1].isdigit():
        return True
    before = _WORD_BEFORE.search(text, near, stop.start())
    assert before
    word = before[0].lower()
    if word in _NEVER_LAST or (word.isdigit() and stop.start() < 12 and not text[: before.start()].strip()):
        return False
    if word in _SELDOM_LAST or _INITIALS.fullmatch(word):
        return bool(_OPENER.match(text, stop.end()))
    return True
