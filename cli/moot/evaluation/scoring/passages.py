"""Finds where in a reply its final answer stands."""

import re
from dataclasses import dataclass

from moot.evaluation.scoring.plain import plain
from moot_services.graph import remarks

LONGEST_REPLY = 20_000

LABEL = re.compile(
    r"\b(?:final )?answer(?: is)? ?[:=]|^[#> ]*(?:final )?answer ?$|^#### (?=-?[\d.,]+$)", re.I | re.M
)
PHRASE = re.compile(r"\banswers? (?:to [^.\n]{1,40} )?(?:is|are|would be|should be|will be)\b", re.I)
BOX = re.compile(r"\\(?:boxed|fbox)\b")
BULLET = re.compile(r"(?:[-*•+]|\d{1,2}[.)]) (?=\S)")
SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b[A-Z][a-z]\.)(?<!\b[A-Z][a-z]{2}\.) (?=[A-Z])(?!Or\b)"
)
CONCLUDING = re.compile(r"(?:therefore|so|thus|hence|in conclusion|in summary)\b", re.I)
NO_ANSWER = re.compile(
    r"\b(?:let me know|hope (?:this|that|it)|feel free)\b|^(?:sure|certainly)\W*$|\?$", re.I
)
SOURCES = re.compile(r"\n[#* ]*(?:sources?|references)\b[* ]*(?::|\n).*", re.I | re.S)


@dataclass(frozen=True)
class Passages:
    stated: str | None
    """What the reply itself marks as its answer."""
    sentences: tuple[str, ...]
    """Where else to look, in the reply's order."""

    def last_first(self) -> list[str]:
        return [*([self.stated] if self.stated else []), *reversed(self.sentences)]

    def conclusion(self) -> str | None:
        concluding = [sentence for sentence in self.sentences[-2:] if CONCLUDING.match(sentence)]
        return self.stated or (concluding[-1] if concluding else None)


def passages(reply: str) -> Passages:
    reply = SOURCES.sub("", reply.rpartition("</think>")[2][-LONGEST_REPLY:])
    reply = remarks.ANY.sub("", reply).strip("\n")
    reply = re.sub(r"\[([^\[\]\n]{1,200})\]\(https?:[^)\s]{1,500}\)", r"\1", reply)
    reply = re.sub(r"(?<=[\w.)*])(?<!\bis)(?<!\bare)(?<!\\sqrt) ?(?:\[\d{1,2}\])+", "", reply)
    text = plain(re.sub(r"```\w*", "", "\n".join(map(_label_box, reply.splitlines()))))
    for label in reversed(list(LABEL.finditer(text))):
        first, *rest = _lines(text[label.end() :]) or [""]
        # "Answer: ..." may only echo the instructions. Anything else is a commitment, which the
        # working before it cannot rescue.
        if re.search(r"[^\W_]|∞", first):
            return Passages(first, _sentences(rest))
    sentences = _sentences(_lines(text))
    said = [sentence[at.end() :].strip() for sentence in sentences for at in PHRASE.finditer(sentence)]
    said = [rest for rest in said if not re.match(r"(?:in)?correct\b|right\b|\W*$", rest)]
    return Passages(said[-1] if said else None, sentences)


def _label_box(line: str) -> str:
    """Restates what a line boxes as a labelled answer; several boxes are one list."""
    boxed = []
    for box in list(BOX.finditer(line))[-50:]:
        depth = 0
        for brace in re.finditer(r"[{}]", line[box.end() :]):
            depth += 1 if brace[0] == "{" else -1
            if depth <= 0:
                boxed.append(line[box.end() :][1 : brace.start()])
                break
    hedged = len(boxed) == 1 and re.search(r"\} ?\$? or\b|\bor \$?\\boxed", line)
    return f"{line}\nAnswer: {', '.join(boxed)}" if boxed and not hedged else line


def _lines(text: str) -> list[str]:
    """The lines that say something, with each list joined into one."""
    lines: list[str] = []
    listing = False
    for line in filter(None, map(str.strip, text.split("\n"))):
        item = line[bullet.end() :] if (bullet := BULLET.match(line)) and lines else line
        is_item = len(item) <= 80 and bool(bullet or re.fullmatch(r"\w{1,3} ?= ?[^=\s]+|or\b.*", item))
        if lines and is_item and (listing or line.startswith("or")):
            lines[-1] += ", " + item
        elif lines and lines[-1].endswith((":", " is", " are")):
            lines[-1] += " " + item
        else:
            # "- 5" alone after a label is more likely a list of one than a negative number.
            lines.append(line[bullet.end() :] if bullet and "\n" in text.lstrip(" ")[:1] else item)
        listing = is_item
    return lines


def _sentences(lines: list[str]) -> tuple[str, ...]:
    sentences = (sentence for line in lines for sentence in SENTENCE_END.split(line))
    return tuple(one for one in sentences if re.search(r"\w", one) and not NO_ANSWER.search(one))
