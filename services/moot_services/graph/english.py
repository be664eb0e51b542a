"""The English that questions and the names of relations are made of."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache

from moot_runtime.text.words import stem


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


ASKING = _set("who whom what which where when how")
ARTICLES = _set("a an the any all some each every those these other")
BE = _set("is are was were be been being")
DO = _set("do does did can")
HAVE = _set("has have had")
PREPOSITIONS = _set("of in on at to for by with from under into within about as upon out through inside")
PRONOUNS = _set("it he she they him her them its his their this that there")
FILLERS = _set("also else too again currently now directly exactly actually please together both different")
CHATTER = _set("""
hi hey hello ok okay so and now then please sorry just quick question i we m d am was you me us can could
would do does anyone want wanted need like love to know happen remember recall remind tell let help find out
look up check see curious wonder wondering any idea about according in from the my our knowledge graph
""")
"""What may come before the question itself."""
CONDITIONS = _set("""
not no never nobody none t except without besides but only or nor first last latest next previous former
formerly ex once almost nearly most least more less fewer best worst than before after since until during
ago still yet ever originally recently indirectly transitively yesterday tomorrow why if unless should will
would might may must
near outside above below beyond around between against across opposite unlike like behind
""")
"""Each changes the question in a way that a walk cannot follow, unless a relation is named for it."""
SLIGHT = _set("main primary direct current immediate")
"""Adjectives that narrow nothing, unless a relation is named for them."""
LIGHT_VERBS = _set("""
appear come go fall feature include involve belong sit associate relate link apply hold carry get receive
""")
"""They say that two things are related, and hardly how."""
ANYTHING = _set("person people one ones thing things someone anyone everyone everything entity entities")
GROUPS = _set("team squad group unit department division company organisation organization firm")
PLACES = _set("office building site location place city town region state province country continent")
NEAREST = _set("team squad group office location place")
"""Containers that mean the first one, however many others it lies in."""
SORTS = (
    GROUPS | PLACES | _set("project product service system app application database server package library")
)
"""What may follow a name without changing what is named, as in "the Berlin office"."""
FELLOWS = {"colleague": "employer", "coworker": "employer", "teammate": "team", "peer": "manager"}
"""Each is someone who has the same one of these."""

_IRREGULAR = """
write wrote written, lead led, make made, build built, run ran, speak spoke spoken, hold held, teach taught,
sell sold, buy bought, win won, know knew known, send sent, pay paid, give gave given, eat ate eaten, take
took taken, draw drew drawn, sing sang sung, grow grew grown, drive drove driven, fly flew flown, sit sat,
oversee oversaw overseen, come came, go went gone, fall fell, begin began begun, keep kept, meet met, birth
born, feed fed, leave left, choose chose chosen, see saw seen, bind bound, catch caught, bring brought
"""
_PRESENT = {form: forms.split()[0] for forms in _IRREGULAR.split(",") for form in forms.split()[1:]}
_GENERATIONS = ("grand", "great", "step", "vice", "deputy", "former", "under", "over")
_OTHER_FORMS = {"children": "child", "death": "die", "has": "have", "had": "have"}


@lru_cache(10_000)
def root(word: str) -> str:
    """The same for "wrote", "written" and "writers"."""
    stemmed = stem(_PRESENT.get(word) or _OTHER_FORMS.get(word, word))
    return re.sub(r"(?<=..)(.)\1$", r"\1", re.sub(r"(?<=..)(i?er|or|e|i)$", "", stemmed))


def sets_a_condition(words: Iterable[str], known: Collection[str]) -> bool:
    """`known` holds the roots of the relations' words."""
    return any(word in CONDITIONS and root(word) not in known for word in words)


def heads(word: str) -> list[str]:
    """The word, and what it may end in if it is a compound: a shipowner is an owner."""
    return [word] if word.startswith(_GENERATIONS) else [word, *(word[at:] for at in range(4, len(word) - 4))]


def singular(word: str) -> str:
    return re.sub(r"(?<!s)s$", "", re.sub(r"ies$", "y", word))


def is_participle(word: str) -> bool:
    return word in _PRESENT or bool(re.search(r"..(?<!e)ed$", word))


def names_a_doer(word: str) -> bool:
    return bool(re.search(r"..[eo]rs?$", word))


def names_the_done_to(word: str) -> bool:
    """An employee is employed, and a dependency depended on."""
    return bool(re.search(r"...(ee|ency|ion|ment)$", singular(word)))
