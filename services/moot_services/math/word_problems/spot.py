"""Tells an arithmetic story from other text that holds numbers. The planner runs it on every question."""

import re

from moot_services.math.word_problems.quantities import NUMBER

LONGEST = 2000

_MEASURE = (
    r"total|sum|number|amount|cost|price|bill|change|profit|loss|pay|salary|income|earnings|wages?|"
    r"average|mean|difference|percent(?:age)?|fraction|proportion|ratio|rate|probability|chances?|odds|"
    r"ages?|speed|distance|length|width|height|depth|weight|mass|area|perimeter|volume|capacity|"
    r"value|worth|balance|budget|revenue|expenses|savings?|discount|tip|tax|interest|share|score|money|"
    r"time|temperature|spend|spent|owed?|left|remain(?:s|ing)?|each|altogether|combined"
)
_ASKS_FOR_AMOUNT = re.compile(
    r"\bhow (?:many|much|long(?:er)?|old|far|fast|tall|high|heavy|wide|deep|thick|big|large|late|likely)\b"
    r"|\b(?:calculate|compute|work out|figure out)\b"
    rf"|\b(?:whats?|find|determine|tell me|give me)\b[^.?!]{{0,80}}?\b(?:{_MEASURE})\b"
    rf"|\b(?:{_MEASURE}) ?\?"
)
_ASKS_WHAT = re.compile(r"\bwhat\b[^.?!]{0,120}\?")
_RELATES = re.compile(
    r"\b(?:each|per|twice|half|times (?:as|the|that|more)|(?:more|less|fewer|older|younger) than)\b|%"
)
_OTHER_REQUEST = re.compile(
    r"```|\w\(\)|[=^]|\*\*|\b(?:python|javascript|typescript|sql|regex|excel formula|source code)\b"
    r"|(?:^|[.?!:] |\b(?:please|you|me) )"
    r"(?:write|draft|compose|rewrite|translate|summari[sz]e|proofread|implement|debug|recommend|suggest)\b"
    r"(?! (?:your|the) (?:final )?answer)"
    r"|\bhow (?:do|can|should) (?:i|you|we)\b|\bwhat should (?:i|we)\b"
)
# Numbers that name something and count nothing: years, ranks, versions, and "Apollo 11".
_LABEL = re.compile(
    r"\b(?:in|since|from|until|between|and|to|the|during|before|after|by) (?:1[5-9]|20)\d\d\b"
    r"(?= ?(?:[,.?!]|$|(?:and|to)\b|[A-Z]))"
    r"|\b\d{1,4}(?:st|nd|rd|th)\b|\b\d{1,4}(?:\.\d{1,4}){2,3}\b"
)
_NAME_WITH_NUMBER = re.compile(r"(?<=[a-z,] )[a-z]?[A-Z][A-Za-z]{1,20}[ -]\d[\d.]{0,8}")
_OPENS_WITH_REQUEST = re.compile(r"(?:how|what|who|when|where|which|why|is|are|does|did|calculate|find)\b")
_GIVES_FACTS = re.compile(
    r"\b(?:if|given|each|per|every|at|costs?|for|from|with|than|after|into|among)\b|[$€£%]|[.?!] \w"
)
_TOLD_AS_STORY = re.compile(r"[.!;,] \w")


def is_word_problem(question: str) -> bool:
    """Whether it gives quantities and asks for another. Anything over LONGEST characters is not one."""
    if len(question) > LONGEST:
        return False
    spaced = " ".join(question.split())
    text = spaced.lower()
    if _OTHER_REQUEST.search(text) or (_OPENS_WITH_REQUEST.match(text) and not _GIVES_FACTS.search(text)):
        return False
    unlabelled = _LABEL.sub(" ", spaced)
    story, relates = _TOLD_AS_STORY.search(text), _RELATES.search(text)
    # In a story, "gave Ann 5" is likelier than a name like "Apollo 11".
    counted = unlabelled if story and relates else _NAME_WITH_NUMBER.sub(" ", unlabelled)
    if len(NUMBER.findall(counted.lower())) < 2:
        return False
    return bool(_ASKS_FOR_AMOUNT.search(text) or (story and relates and _ASKS_WHAT.search(text)))
