"""What a text is about, as far as its words show: its terms and the names in it. Made for English."""

import calendar
import re
import unicodedata
from functools import lru_cache

import Stemmer  # type: ignore[import-not-found]

_FUNCTION_WORDS = """
a about above according after again all also although am among an and another any are as at based be because
been before being below between both but by can could describe did do does doing during each either explain
for from further give had has have having he her here hers him his how however i if in into is it its just
list many may me might more most much must my name neither no nor not of off on once only or other our out
over please s said says shall she should since so some such t tell than that the their them then there
therefore these they this those though through thus to too under until up upon us very was we were what when
where whether which while who whom whose why will with within would yes yet you your
"""
FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split())

_IDEOGRAPHS = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_IDEOGRAPHS}]|[^\W_{_IDEOGRAPHS}]+")
_TOKEN = re.compile(r"(?:[^\W\d_]\.)+(?!\w)|\w+(?:['’&-]\w+)*|\S")
_JOINERS = frozenset(
    {"of", "the", "de", "del", "da", "la", "van", "von", "der", "for", "und", "et", "v.", "&"}
)
_STEMMER = Stemmer.Stemmer("english", 0)


def words(text: str) -> list[str]:
    """Without case, accents or punctuation."""
    if not text.isascii():
        text = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return _WORD.findall(text.casefold())


@lru_cache(50_000)
def stem(word: str) -> str:
    return str(_STEMMER.stemWord(word))


def terms(text: str) -> set[str]:
    return {stem(word) for word in words(text) if word not in FUNCTION_WORDS}


CALENDAR = frozenset(terms(" ".join([*calendar.month_name, *calendar.day_name])))
"""Terms that are capitalised, and name nothing in particular."""


def share(wanted: set[str], found: set[str]) -> float:
    return len(wanted & found) / len(wanted) if wanted else 0


def mentions(text: str, phrase: str) -> bool:
    return bool(terms(phrase)) and f" {' '.join(words(phrase))} " in f" {' '.join(words(text))} "


def names(text: str, *, opening: bool = True) -> list[str]:
    """Runs of capitalised words. Without `opening`, a lone word at the start of a sentence is not one."""
    runs: list[tuple[bool, list[str]]] = []
    previous, open_run = ".", False
    for token in _TOKEN.findall(text):
        starts = previous in ".!?:*#-"
        if token[0].isupper() and not (starts and token.casefold() in FUNCTION_WORDS):
            if not open_run:
                runs.append((starts, []))
            open_run = True
        elif not (token in _JOINERS or token[0].isdigit()):
            open_run = False
        if open_run:
            runs[-1][1].append(token)
        previous = token
    found = []
    for starts, run in runs:
        while run[-1] in _JOINERS:
            run.pop()
        name = re.sub(r"['’]s$", "", " ".join(run))
        if terms(name) and (opening or not starts or len(run) > 1):
            found.append(name)
    return list(dict.fromkeys(found))
