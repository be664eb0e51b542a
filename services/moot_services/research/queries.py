"""What to search for. Code cuts out what it can; the model is asked only for what code cannot know."""

import re
from collections.abc import Container, Iterable, Sequence

from pydantic import BaseModel

from moot_contracts.values import Sampling, Turn
from moot_runtime.models.fit import cut
from moot_runtime.models.replies import find_json
from moot_runtime.models.seam import Prompt, assistant, system, user
from moot_runtime.step import Step
from moot_runtime.text.claims import whole
from moot_runtime.text.words import FUNCTION_WORDS, names, share, stem, terms, words
from moot_services.research.record import Query, Record

_MOST_ON_THE_WEB, _MOST_IN_DOCUMENTS = 3, 8
_OPEN_WORDS = 2
_LONGEST_QUERY = 300
_REFERS_BACK = re.compile(
    r"\b(?:it|its|he|him|his|she|her|they|them|their|there|th(?:is|at|ese|ose)|one|same|else|too)\b"
    r"|^\W*(?:and|but|so|what about|how about)\b",
    re.IGNORECASE,
)
_STAND_ALONE = [
    system(
        "You rewrite a follow-up question so that it can be understood alone. Reply with the question only."
    ),
    user("User: Who designed the Sydney Opera House?\nAssistant: Jørn Utzon.\nFollow-up: When did he die?"),
    assistant("When did Jørn Utzon die?"),
    user("User: How long is the warranty on the X200?\nAssistant: Two years.\nFollow-up: And the X300?"),
    assistant("How long is the warranty on the X300?"),
]
_SUGGEST = (
    "You write web search queries for a question. Each is a few keywords, and looks for something different "
    'that is not known yet. Reply with JSON only: {"queries": ["...", "..."]}.'
)
_QUERY = {"type": "string", "maxLength": 80}
_SCHEMA = {
    "type": "object",
    "properties": {"queries": {"type": "array", "items": _QUERY, "minItems": 1, "maxItems": 3}},
    "required": ["queries"],
    "additionalProperties": False,
}


class _Suggestions(BaseModel):
    queries: list[str]


def refers_back(question: str) -> bool:
    return bool(_REFERS_BACK.search(question))


def leans_on(question: str, earlier: Sequence[Turn]) -> bool:
    """Whether the question may need the turns before it to be understood."""
    spoke = any(turn.role == "user" for turn in earlier)
    return spoke and (refers_back(question) or not names(question, opening=False))


def in_context(question: str, earlier: Sequence[Turn]) -> str:
    """A follow-up made searchable with no model."""
    before = next(turn.content for turn in reversed(earlier) if turn.role == "user")
    return f"{cut(before, 60)} {question}"


async def standing_alone(question: str, earlier: Sequence[Turn], model: str, step: Step) -> str:
    if not leans_on(question, earlier):
        return question
    recent = [turn for turn in earlier if turn.role != "system"][-4:]
    said = "\n".join(f"{turn.role.title()}: {cut(turn.content, 100)}" for turn in recent)
    asking = user(f"{said}\nFollow-up: {question}")
    reply = await step.try_ask(model, Prompt([*_STAND_ALONE, asking], Sampling(temperature=0, max_tokens=80)))
    rewritten = reply.text.strip().partition("\n")[0] if reply else ""
    # A small model may answer the question instead, or ask another.
    faithful = share(terms(rewritten), terms(asking.content)) >= 0.75
    whole = share(terms(question), terms(rewritten)) >= 0.75 or not terms(question)
    return rewritten if faithful and whole else in_context(question, earlier)


async def next_queries(record: Record, model: str, step: Step, *, thorough: bool) -> list[Query]:
    """None that is empty or has been tried."""
    found = _fresh(record, _leads(record) if record.iteration_count else _opening(record))
    if not thorough and (found or (record.relevant and not record.on_the_web)):
        return found
    suggested = await _suggested(record, model, step)
    return _fresh(
        record, [*found[:2], *suggested, *found[2:], Query(text=" ".join(_keywords(record.question)))]
    )


def _opening(record: Record) -> list[Query]:
    """A question that names several things seldom finds them all by itself."""
    named = sorted(names(record.question), key=lambda name: -len(name.split()))
    return [Query(text=text) for text in (record.question, *named)]


def _leads(record: Record) -> list[Query]:
    """Each name that a good source brought up, with what that source left open of the question."""
    ranked = []
    for place, summary in enumerate(record.relevant):
        wanted = _keywords(record.question, but=terms(whole(summary.source)))[:_OPEN_WORDS]
        for rank, lead in enumerate(summary.leads):
            query = Query(text=" ".join([lead, *wanted]), private=summary.source.kind != "web")
            ranked.append((rank + place, query))
    return [query for _, query in sorted(ranked, key=lambda pair: pair[0])]


def _keywords(question: str, but: Container[str] = ()) -> list[str]:
    return [word for word in words(question) if word not in FUNCTION_WORDS and stem(word) not in but]


async def _suggested(record: Record, model: str, step: Step) -> list[Query]:
    """What the model is shown can end up in its queries, so for the web it sees only what came from there."""
    shown = [each.evidence for each in record.relevant if each.source.kind == "web" or not record.on_the_web]
    known = "".join(f"Known: {cut(source.text, 80)}\n" for source in shown[:2])
    again = "The last search found too little, so use other words.\n" if record.iteration_count else ""
    turns = [system(_SUGGEST), user(f"{known}{again}Question: {record.question}")]
    reply = await step.try_ask(model, Prompt(turns, Sampling(temperature=0, max_tokens=100), _SCHEMA))
    suggestions = find_json(reply.text, _Suggestions) if reply else None
    return [Query(text=text) for text in suggestions.queries] if suggestions else []


def _fresh(record: Record, queries: Iterable[Query]) -> list[Query]:
    seen = [words(text) for text in ("", *record.search_queries)]
    kept = []
    for query in queries:
        text = " ".join(query.text.split())[:_LONGEST_QUERY]
        if words(text) not in seen:
            seen.append(words(text))
            kept.append(Query(text=text, private=query.private))
    return kept[: _MOST_ON_THE_WEB if record.on_the_web else _MOST_IN_DOCUMENTS]
