"""Lines up the terms of two questions."""

from collections.abc import Sequence
from dataclasses import dataclass

from moot_services.cache.matching import lexicon
from moot_services.cache.matching.reading import Term
from moot_services.cache.matching.spelling import is_slip
from moot_services.cache.matching.tokens import OWNS

Terms = Sequence[Term]

_LIKE_ROLES = [
    {"in", "on", "at"},
    {"in", "inside", "within"},
    {"to", "into", "onto"},
    {"when", "while", "whenever", "during"},
    {"if", "when"},
    {"if", "whether"},
    {"with", "using", "via"},
    {"", OWNS},
]
_LIKE_BEFORE_A_NAME = [{"in", "of"}, {"in", "with", "using"}]
_LIKE_BEFORE_A_VERB = {"for", "to"}
_UNSAID_IN_A_COMPOUND = {"of", "for", "in", "on"}
_OPEN_A_PHRASE = {"in", "on", "at", "for", "with", "using", "without", "as", "if", "when", "while", "during"}
_IMPLIED_BY_KEYWORDS = {"?how", "?what", "?meaning"}
_LONGEST_COMPOUND = 3


@dataclass(frozen=True)
class Alignment:
    synonyms: bool

    def holds(self, one: Terms, other: Terms) -> bool:
        """The same terms in the same roles and order, but for one change of order that keeps the meaning."""
        if len(one) != len(other):
            return False
        agree = [self._same(*pair) for pair in zip(one, other, strict=True)]
        if all(agree):
            return True
        first, last = agree.index(False), len(agree) - agree[::-1].index(False)
        # Blocks that have changed places may begin or end alike, so the span may be wider than it looks.
        return any(
            self._exchanged(one, other, start, cut, end)
            for start in range(max(0, first - _LONGEST_COMPOUND), first + 1)
            for end in range(last, min(len(one), last + _LONGEST_COMPOUND) + 1)
            for cut in range(start + 1, end)
        )

    def abridges(self, keywords: Terms, question: Terms) -> bool:
        """Keywords leave out how or what and the weak prepositions, and may bring the last phrase forward."""
        if question[0].base not in _IMPLIED_BY_KEYWORDS:
            return False
        question = question[1:]
        keywords = keywords[1:] if keywords[0].base == "?what" else keywords
        orders = [question]
        for cut, term in enumerate(question):
            if term.role in _UNSAID_IN_A_COMPOUND:
                orders += [[*question[:kept], *question[cut:], *question[kept:cut]] for kept in (0, 1)]
        return any(
            len(keywords) == len(order) > 1 and all(map(self._abridged, keywords, order, strict=True))
            for order in orders
        )

    def _abridged(self, keyword: Term, term: Term) -> bool:
        unsaid = not keyword.role and term.role in _UNSAID_IN_A_COMPOUND
        return (unsaid or _like(keyword, term)) and self._same_word(keyword, term)

    def _exchanged(self, one: Terms, other: Terms, start: int, cut: int, end: int) -> bool:
        """Within the span, one question has `a` and then `b`, and the other `b2` and then `a2`."""
        turn = start + end - cut
        a, b, b2, a2 = one[start:cut], one[cut:end], other[start:turn], other[turn:end]
        for block, twin in ((a, a2), (b, b2)):
            if not self._same_word(block[0], twin[0]) or not all(
                map(self._same, block[1:], twin[1:], strict=False)
            ):
                return False
        closed = end == len(one) or bool(one[end].role)
        if _like(a[0], a2[0]) and _like(b[0], b2[0]):
            roles = {a[0].role, b[0].role}
            fronted = (start, end) == (0, len(one)) and "" in roles and bool(roles & _OPEN_A_PHRASE)
            return fronted or (closed and roles == {"from", "to"})
        inner = {b[0].role, a2[0].role}
        if inner == {"&"}:
            return closed and start == 1
        # The capital of Australia is Australia's capital, and a visa for Japan is a Japan visa.
        compound = len(inner & {"", OWNS}) == len(inner & _UNSAID_IN_A_COMPOUND) == 1
        short = max(len(a), len(b)) <= _LONGEST_COMPOUND and not any(t.role for t in (*a[1:], *b[1:]))
        return compound and short and a[0].role == b2[0].role and (closed or bool({OWNS, "of"} & inner))

    def _same(self, one: Term, other: Term) -> bool:
        return _like(one, other) and self._same_word(one, other)

    def _same_word(self, one: Term, other: Term) -> bool:
        if one.base == other.base and one.exact and other.exact:
            return one.word == other.word
        if one.base == other.base or (self.synonyms and lexicon.are_synonyms(one.base, other.base)):
            return (one.ending == "ed") == (other.ending == "ed")
        return self.synonyms and not (one.exact or other.exact) and is_slip(one.word, other.word)


def _like(one: Term, other: Term) -> bool:
    """Whether the roles agree. Before a number or a time, each preposition means something else."""
    roles = {one.role, other.role}
    if len(roles) == 1 or not one.base[:1].isalpha() or one.base == "time":
        return len(roles) == 1
    groups = list(_LIKE_ROLES)
    groups += _LIKE_BEFORE_A_NAME if one.exact or other.exact else []
    groups += [_LIKE_BEFORE_A_VERB] if (one.ending == "ing") != (other.ending == "ing") else []
    return any(roles <= group for group in groups)
