"""Short text and yes-or-no answers."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from moot.evaluation.scoring.numerals import WORDS
from moot.evaluation.scoring.passages import CONCLUDING, Passages

ARTICLES = {"a", "an", "the"}
# Words that frame an answer without adding to it. Never "or" and "not".
FRAMING = {
    *ARTICLES,
    *("is", "are", "was", "were", "be", "been", "has", "have", "had", "do", "does", "did", "will", "would"),
    *("it", "its", "he", "she", "his", "her", "they", "their", "this", "that", "there", "both", "also", "s"),
    *("of", "in", "on", "at", "by", "to", "for", "from", "as", "with", "and", "who", "which", "indeed"),
    *("answer", "called", "named", "known", "therefore", "so", "thus", "hence", "result"),
}
TRUTH = {"yes": True, "true": True, "no": False, "false": False}
OPPOSITES = {"prime": "composite", "composite": "prime", "even": "odd", "odd": "even"}
EXPLANATION = re.compile(
    r",? (?:because|since|than)\b.*|, (?:which|who|where|not|an?|located)\b.*| \([^()]*\)"
)


def tokens(text: str) -> list[str]:
    """Without case, accents, punctuation or articles."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))
    bare = re.sub(r"(?<=\b[a-z])\.(?=[a-z]\b)|(?<=\d),(?=\d{3})", "", bare).replace("n't", " not")
    found = re.findall(r"(?<!\w)-\d+|\d+(?:\.\d+)+|\w+[+#]*|[<>≤≥]=?|&", bare)
    found = ["and" if word == "&" else str(WORDS.get(word, word)) for word in found]
    return [word for word in found if word not in ARTICLES] or found


def token_f1(given: str, expected: str) -> float:
    ours, theirs = Counter(tokens(given)), Counter(tokens(expected))
    return 2 * (ours & theirs).total() / ((ours.total() + theirs.total()) or 1)


def pick_text(reply: Passages, question: str) -> str:
    """Where nothing is marked, a reply opens or closes with its answer: take the terser."""
    if conclusion := reply.conclusion():
        return conclusion
    ends = [*reply.sentences[:1], *reply.sentences[-1:]]
    return min(ends, key=lambda end: len(_added(tokens(EXPLANATION.sub("", end)), question)), default="")


def phrases_given(passage: str, phrases: Sequence[str], question: str) -> list[str] | None:
    """Which of the phrases the passage gives, in its order; None if it also says something else."""
    shorter = [EXPLANATION.sub("", passage), passage.partition(" = ")[2]]
    # An "or" that is only quoted from the question, as in a text to be searched, is no hedge.
    pairs = re.findall(r"\b(?=(\w+\W+(?:or|maybe)\W+\w+))|\b(?:or|maybe)\b(?!\W+\w)", passage)
    result = passage.rpartition(" = ")[2]
    if not re.search(r"\b(?:or|maybe)\b", passage):
        readings = [passage, *shorter, result]
    else:
        quoted = pairs and all(pair and pair in question for pair in pairs)
        readings = [passage, result] if quoted else [passage]
    for reading in readings:
        words, places = tokens(reading), {}
        # Longest first, so that "Ghostbusters II" is not taken for "Ghostbusters".
        for phrase in sorted(phrases, key=len, reverse=True):
            if (place := _strike(words, tokens(phrase))) is not None:
                places[phrase] = place
        if places and not _added(list(filter(None, words)), question):
            return sorted(places, key=places.__getitem__)
    return None


def pick_truth(reply: Passages, question: str) -> bool | None:
    opening = [
        first for first in reply.sentences[:1] if re.match(r"(?:yes|no|true|false)\b(?! \w)", first, re.I)
    ]
    for passage in filter(None, [reply.conclusion(), *opening, *reply.last_first()]):
        said = re.findall(r"\b(yes|true|false|no(?! (?!or\b|and\b|it\b)\w))\b", passage.lower())
        if said:
            truths = {TRUTH[word] != bool(re.search(rf"\bnot {word}\b", passage)) for word in said}
            return truths.pop() if len(truths) == 1 else None
        if (restated := _restated(passage, question)) is not None:
            return restated
    return None


def _restated(passage: str, question: str) -> bool | None:
    """Reads "91 is not prime" as a reply to "Is 91 prime?"."""
    clause = re.sub(r"^(?:since|because|as)\b.*, |^.*\b(?:conclude|means) that ", "", passage, flags=re.I)
    words = tokens(
        EXPLANATION.sub(lambda cut: cut[0] if "than" in cut[0][:6] else "", CONCLUDING.sub("", clause))
    )
    asked = tokens(question)
    turned = [word for word in words if word not in asked and OPPOSITES.get(word) in asked]
    content = [word for word in words if word not in (*turned, "not", "number") and word not in FRAMING]
    # In the question's own order, since "B is older than A" does not confirm "Is A older than B?".
    remaining = iter(asked)
    if not (content or turned) or not all(word in remaining for word in content):
        return None
    if not turned and content[-1] != [word for word in asked if word not in ("number", *FRAMING)][-1]:
        return None
    return (len(turned) + words.count("not")) % 2 == 0


def _strike(words: list[str], phrase: list[str]) -> int | None:
    places = [at for at in range(len(words)) if phrase and words[at : at + len(phrase)] == phrase]
    for at in places:
        words[at : at + len(phrase)] = [""] * len(phrase)
    return places[0] if places else None


def _added(words: Sequence[str], question: str) -> list[str]:
    """The words that neither frame an answer nor echo the question."""
    asked = tokens(question)
    # In "A or B?" the other choice is no harmless echo.
    choices = {
        word for at, joint in enumerate(asked) if joint == "or" for word in asked[max(at - 1, 0) : at + 2]
    }
    echoes = {_stem(word) for word in asked if word not in choices and word != "not"}
    return [word for word in words if word not in FRAMING and _stem(word) not in echoes]


def _stem(word: str) -> str:
    return re.sub(r"(?<=[a-z]{3})(?:ing|ed|es|or|er|s|e)$", "", word)
