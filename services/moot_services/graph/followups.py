"""Makes a follow-up stand alone, from the turns before it. The answer shows what was assumed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from moot_contracts.values import Turn
from moot_runtime.graph.facts import Entity, key
from moot_runtime.graph.store import Graph
from moot_services.graph import reply
from moot_services.graph.likeness import Likeness
from moot_services.graph.linking import Mention, mentions

_PRONOUN = re.compile(
    r"\b(?:(?P<owner>its|his|their|her(?= (?!to\b|by\b|in\b)\w))|it|he|she|him|her|they|them|there"
    r"|(?:that|this) (?:one|person|place)|those|these)\b",
    re.IGNORECASE,
)
_PLURAL = ("they", "them", "their", "those", "these")
_ELLIPSIS = re.compile(
    r"\W*(?:(?:and |ok,? )?(?:what|how) about|and(?: for| of)?|same for) (.+?)\W*", re.IGNORECASE
)
_QUESTIONS_BACK = 3


@dataclass(frozen=True)
class Version:
    """A question, and the entities that it may start from."""

    text: str
    mentions: Sequence[Mention]


async def versions(
    graph: Graph, owner: str, question: str, earlier: Sequence[Turn], likeness: Likeness
) -> list[Version]:
    """What the question may mean, the likeliest first."""
    asked = [turn.content for turn in earlier if turn.role == "user"][-_QUESTIONS_BACK:]
    pronoun, ellipsis = _PRONOUN.search(question), _ELLIPSIS.fullmatch(question)
    if not asked or not (pronoun or ellipsis):
        return []
    last_reply = earlier[-1].content if earlier[-1].role == "assistant" else ""
    topic = await _topic(graph, owner, asked, likeness, from_graph=reply.names_in(last_reply) is not None)
    if pronoun:
        referents = await _referents(graph, owner, pronoun[0].casefold(), last_reply, asked[-1], topic)
        suffix = "'s" if pronoun["owner"] else ""
        before = question[: pronoun.start()] + "in " * (pronoun[0].casefold() == "there")
        return [_around(before, each, suffix + question[pronoun.end() :]) for each in referents]
    if not (ellipsis and topic):
        return []
    if ellipsis[1].casefold().startswith("the "):
        attribute = [_around(f"What is {ellipsis[1]} of ", topic.mentions[0].entities, "?")]
    else:
        attribute = []
    old = topic.mentions[0]
    swapped = f"{topic.text[: old.start]}{ellipsis[1]}{topic.text[old.end :]}"
    return [Version(swapped, await mentions(graph, owner, swapped, likeness)), *attribute]


async def _topic(
    graph: Graph, owner: str, asked: Sequence[str], likeness: Likeness, *, from_graph: bool
) -> Version | None:
    """The last question that stood alone, with the entity that was last put in its place."""
    swapped_in: tuple[Entity, ...] = ()
    for text in reversed(asked):
        pronoun = _PRONOUN.search(text)
        sure = from_graph and not pronoun
        found = [each for each in await mentions(graph, owner, text, likeness) if each.marked or sure]
        if _ELLIPSIS.fullmatch(text):
            swapped_in = swapped_in or (found[0].entities if found else ())
        elif found:
            old = found[0]
            return _around(text[: old.start], swapped_in or old.entities, text[old.end :])
        elif not pronoun:
            break
    return None


async def _referents(
    graph: Graph, owner: str, pronoun: str, last_reply: str, last_question: str, topic: Version | None
) -> list[tuple[Entity, ...]]:
    names, subject = reply.names_in(last_reply), [topic.mentions[0].entities] if topic else []
    if names is None:
        # Another branch answered, and what it named is not known here.
        asked_who = re.search(r"\bwho", last_question, re.IGNORECASE)
        return subject if pronoun in ("it", "its") or not (asked_who or pronoun in _PLURAL) else []
    wanted = set(names)
    answers = tuple(e for e in await graph.named(owner, [key(n) for n in names]) if e.name in wanted)
    if pronoun in _PLURAL:
        return [answers] if answers else []
    lone = [answers] if answers and len(names) == 1 else []
    return [*subject, *lone] if pronoun in ("it", "its") else [*lone, *subject]


def _around(before: str, entities: tuple[Entity, ...], after: str) -> Version:
    name = entities[0].name
    mention = Mention(len(before), len(before) + len(name), entities, doubt=0, marked=True)
    return Version(f"{before}{name}{after}", [mention])
