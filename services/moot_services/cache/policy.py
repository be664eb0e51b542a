"""Which answers may be given again, and for how long."""

import re
from collections.abc import Sequence

from moot_contracts.messages import Ended, Message
from moot_contracts.values import Evidence, Finding, Plan, Sampling, Turn
from moot_runtime.flow import RESEARCH
from moot_runtime.settings import Settings

_WANTS_VARIETY = re.compile(
    r"\b(?:write|compose|tell|give|make|create|generate|invent|sing|got|know)\b[^.?!]{0,60}?"
    r"\b(?:poems?|haikus?|limericks?|sonnets?|stor(?:y|ies)|tales?|jokes?|puns?|riddles?|songs?|lyrics|rap|"
    r"slogans?|fun facts?|ideas|names for|password)\b"
    r"|\b(?:brainstorm|surprise me|come up with|role-?play)\b"
    r"|\b(?:(?:flip|toss) a coin|roll (?:a|the) (?:dic?e|d\d+))\b"
    r"|\b(?:pick|choose|give|generate|name|tell|say)\b[^.?!]{0,30}?\b(?:random\w*|uuid)\b"
    r"|\b(?:gedicht|witz|poème|blague|poema|chiste|poesia|barzelletta|piada|стих\w*|анекдот)\b|首诗|笑话"
)
_ASKS_HOW = re.compile(r"\W*(?:how|why)\b")
_TIMELY = re.compile(
    r"\b(?:today|tonight|tomorrow|yesterday|now|nowadays|current(?:ly)?|latest|newest|recent(?:ly)?|upcoming|"
    r"these days|at the moment|so far|ago|news|weather|forecast|prices?|exchange rate|how old is|"
    r"(?:this|next|last) (?:morning|evening|night|week|weekend|month|quarter|season|year|\w+day)|"
    r"the next|what(?: is|'s) the (?:date|time|score)|what (?:time|day|year) is|who(?: is|'s) the|"
    r"heute|jetzt|morgen|gestern|aktuell\w*|neueste\w*|wetter|hoy|ahora|mañana|ayer|actual(?:es|mente)|"
    r"aujourd.hui|maintenant|demain|hier soir|actuel\w*|météo|oggi|adesso|domani|ieri|attual\w*|hoje|agora|"
    r"amanhã|atual\w*|vandaag|сегодня|сейчас|завтра|вчера|погод\w+|новост\w+)\b"
    r"|今天|现在|現在|明天|昨天|最新|目前|天气|今日|明日|天気|오늘|지금"
)
_MAKESHIFT = re.compile(" stood in: |went on without the model|merging did not finish")
_READ = 1000
"""Characters at each end of a long turn, which is where its request stands."""
_FOLLOWED = 3
_HIGHEST_TEMPERATURE = 1


def wants_variety(question: str, sampling: Sampling) -> bool:
    hot = (sampling.temperature or 0) > _HIGHEST_TEMPERATURE and sampling.seed is None
    text = _ends(question)
    return hot or (bool(_WANTS_VARIETY.search(text)) and not _ASKS_HOW.match(text))


def is_timely(turns: Sequence[Turn]) -> bool:
    """A follow-up such as "And in Oslo?" is as timely as what it follows."""
    asked = [turn.content for turn in turns if turn.role == "user"][-_FOLLOWED:]
    return any(_TIMELY.search(_ends(text)) for text in asked)


def is_creative(plan: Plan, settings: Settings) -> bool:
    return any(each.branch in settings.cache.creative and not each.after for each in plan.assignments)


def is_makeshift(messages: Sequence[Message]) -> bool:
    """A model was down, so the answer is not what the models in its scope would have given."""
    return any(_MAKESHIFT.search(note) for each in messages if each.visit for note in each.visit.notes)


def is_computed(ended: Ended) -> bool:
    """From the question alone. An exact answer from the graph changes with its facts."""
    return ended.critique is not None and ended.critique.verdict == "exact" and not ended.sources


def lifetime(ended: Ended, evidence: Evidence, settings: Settings) -> float:
    """In seconds. 0 for an answer that is not to be given again."""
    critique = ended.critique
    whole = ended.status == "completed" and ended.finish == "stop" and ended.answer
    doubted = critique and (
        critique.verdict == "disputed" or any(claim.verdict == "unsupported" for claim in critique.claims)
    )
    if not whole or doubted:
        return 0
    return min(_lifetime(finding, ended.run.owner, settings) for finding in evidence.findings)


def _lifetime(finding: Finding, owner: str, settings: Settings) -> float:
    branch, detail, cache = finding.assignment.branch, finding.detail, settings.cache
    if branch in cache.creative or detail.get("cacheable") is False:
        return 0
    if detail.get("volatile"):
        # The clock is read again for next to nothing, and a tool that acts must act each time.
        server = settings.tools.servers.get(str(detail.get("server")))
        if server is None or server.may_change(str(detail.get("tool"))):
            return 0
    existing = settings.graph.existing
    outside = (
        detail.get("volatile")
        or any(source.kind == "web" for source in finding.sources)
        or (branch == RESEARCH and detail.get("on_the_web"))
        or (branch == "graph" and existing and owner in existing.owners)
        or (branch == "tools" and finding.status == "declined" and settings.tools.servers)
    )
    return min(cache.keep, cache.keep_briefly) if outside else cache.keep


def _ends(text: str) -> str:
    return (text if len(text) <= 2 * _READ else f"{text[:_READ]}\n{text[-_READ:]}").lower().replace("’", "'")
