"""What each word of a question can do to a reading, and at what cost. A word that can do nothing ends it."""

from dataclasses import replace

from moot_runtime.graph.facts import Way, key, spelt_out
from moot_runtime.text.words import FUNCTION_WORDS
from moot_services.graph import english, likeness
from moot_services.graph.cues import Cue
from moot_services.graph.english import root, singular
from moot_services.graph.likeness import Likeness
from moot_services.graph.readings import Guess, Reading
from moot_services.graph.ties import SYNONYM, Tie, Vocabulary, is_familiar
from moot_services.graph.walk import MOST_STEPS, Place, Walk
from moot_services.graph.wording import ENTITY

_STEP, _TRUST, _TURNED, _GUESS = 0.03, 0.25, 0.3, 1.0
_BEARS_ON = 0.4
_MOST_GUESSED = 24


class Moves:
    def __init__(self, walk: Walk, vocabulary: Vocabulary, likeness: Likeness, *, guessing: bool) -> None:
        self._walk, self._vocabulary, self._likeness, self._guessing = walk, vocabulary, likeness, guessing

    async def after(self, reading: Reading) -> list[Reading]:
        cue = reading.cues[0]
        if cue.role == "back":
            way = reading.place.path[-1] if reading.place.path else None
            mutual = way and self._vocabulary.relations[way.relation].mutual
            return [reading.then(0)] if mutual else await self._step(reading, way.back, 0) if way else []
        ties = self._vocabulary.ties(cue)
        found = [] if cue.role == "modifier" else await self._steps(reading, ties)
        if cue.word in ("where", "when"):
            return found + await self._circumstance(reading, ties)
        # A name, a number or a word such as "not" is a condition, which may not be passed over.
        ordinary = cue.word not in reading.wording.names and cue.word.isalpha()
        ordinary &= cue.role == "link" or cue.word not in FUNCTION_WORDS
        nouns = [each.word for each in reading.cues[1:2] if each.role in ("noun", "of")]
        if cue.role == "link" and nouns and [cue.word, *nouns] != ["from", "where"]:
            found.append(reading.then(0.02, must_step=True))
        if reading.place.path and self._repeats_step(reading):
            found.append(reading.then(0.1))
        if cue.role == "noun" and not reading.hints:
            found += await self._descriptions(reading, ties, ordinary=ordinary)
        if cue.role != "link" and (ordinary or ties):
            found += await self._asides(reading, ties)
        if ordinary and cue.role != "modifier":
            found += await self._guesses(reading, ties)
        return found

    def _repeats_step(self, reading: Reading) -> bool:
        """It is another word of the relation's name, as "data" is in "stores its data in"."""
        cue, opener = reading.cues[0], reading.opener
        if not opener or abs(cue.at - opener.at) > 3 or reading.must_step or cue.asked:
            return False
        if cue.role == "link" and reading.guess and opener.role == "of":
            return not reading.guess.slight and reading.guess.reached is reading.place
        name = {root(word) for word in spelt_out(reading.place.path[-1].relation)}
        both = {root(cue.word), root(opener.word)}
        return len(both) == 2 and both <= name and cue.role != "of"

    async def _step(self, reading: Reading, way: Way, cost: float, **changes: object) -> list[Reading]:
        path = reading.place.path
        # A year that has been reached is not whatever else is called 1984.
        if len(path) == MOST_STEPS or (path[-1:] == (way,) and reading.place.holds_figures):
            return []
        if not all([await self._bears_on(hint, way) for hint in reading.hints]):
            return []
        mutual = self._vocabulary.relations[way.relation].mutual
        place = await self._walk.step(reading.place, way, mutual=mutual)
        fresh = {"opener": reading.cues[0], "taken_for": None, "must_step": False, "hints": ()}
        return [reading.then(cost + _STEP, place=place, **fresh | changes)] if place.entities else []

    async def _steps(self, reading: Reading, ties: list[Tie]) -> list[Reading]:
        found = []
        for way, cost, firm in ties:
            literal = reading.literal and cost < SYNONYM
            taken = await self._step(reading, way, cost, literal=literal)
            found += taken
            if not (taken or firm or await self._walk.joins_like_things(reading.place, way.back)):
                found += await self._step(reading, way.back, cost + _TURNED, literal=literal)
            if not (taken or way.forward) and self._is_containment(way):
                found += await self._through_parts(reading, way, cost)
        return found

    async def _through_parts(self, reading: Reading, way: Way, cost: float) -> list[Reading]:
        """Whoever is based in a country's cities is based in the country."""
        inward = [
            w for w in await self._walk.ways(reading.place) if not w.forward and self._is_containment(w)
        ]
        parts = [each for w in sorted(inward) for each in await self._step(reading, w, _TRUST, literal=False)]
        return [r for each in parts for r in await self._step(replace(each, cues=reading.cues), way, cost)]

    def _is_containment(self, way: Way) -> bool:
        return self._vocabulary.relations[way.relation].marked("<")

    async def _circumstance(self, reading: Reading, ties: list[Tie]) -> list[Reading]:
        """A "when" needs dates. A "where" is met by the question's own verb, if it has one."""
        by_verb = reading.opener and reading.opener.at > 0 and reading.opener.role == "verb"
        if reading.cues[0].word == "where":
            if not by_verb or reading.place.holds_figures:
                return []
            return [reading.then(0 if any(tie.way == reading.place.path[-1] for tie in ties) else 0.1)]
        if reading.place.path and reading.place.holds_dates:
            return [reading.then(0)]
        ways = [] if by_verb else sorted(way for way in await self._walk.ways(reading.place) if way.forward)
        steps = [each for way in ways[:_MOST_GUESSED] for each in await self._step(reading, way, _TRUST)]
        return [replace(each, literal=False) for each in steps if each.place.holds_dates]

    async def _descriptions(self, reading: Reading, ties: list[Tie], *, ordinary: bool) -> list[Reading]:
        """The noun says what has been reached, and may narrow it."""
        cue, place, opener = reading.cues[0], reading.place, reading.opener
        stepped_to = opener and opener.at == cue.at + 1
        stepped_from = opener and opener.role == "of" and 0 < opener.at == cue.at - 1
        if reading.must_step or (cue.preposition and not stepped_to):
            return []
        kinds = await self._walk.kinds(place)
        if fitting := {id_ for id_, kind in kinds.items() if root(cue.word) in kind}:
            return [reading.then(0, place=place.only(fitting))]
        if place.path and place.is_called(cue.word):
            return [reading.then(0)]
        is_one = bool({tie.way.back for tie in ties} & await self._walk.ways(place)) if ties else False
        if not place.path:
            beside = ordinary and cue.at < 0 and not cue.asked
            known = singular(cue.word) in english.SORTS or is_one
            unknown = [] if known or cue.word in english.ANYTHING else [(cue.word, place)]
            fits = (cue.at == 1 and known) or (beside and cue.at >= -3)
            return [reading.then(0.02, trusted=(*reading.trusted, *unknown))] if fits else []
        if any(tie.way == place.path[-1] for tie in ties) or cue.word in english.ANYTHING:
            return [await self._widened(reading, reading.then(0.01))]
        if own := [tie.way.back for tie in ties if root(cue.word) in self._vocabulary.roots]:
            fitting = {link.start for link in await self._walk.links(place, own)}
            return [reading.then(0.1, place=place.only(fitting))] if fitting else []
        if stepped_from and singular(cue.word) in english.SORTS:
            return [reading.then(0.05)]  # "Its parent company" is its parent.
        if not ordinary or not await self._may_trust(reading):
            return []
        trusted = reading.trusted if is_one else (*reading.trusted, (cue.word, place))
        taken = reading.then(0.1 if is_one else _TRUST, taken_for=cue, trusted=trusted)
        return [await self._widened(reading, taken)]

    async def _may_trust(self, reading: Reading) -> bool:
        """So with "services" in "services that use X", but not "age" in "what age is the owner of X"."""
        cue, opener = reading.cues[0], reading.opener
        if reading.taken_for or not opener:
            return False
        # "Which teams are part of X" is worded as the relation is, so it asks for nothing beyond it.
        as_named = self._vocabulary.relations[reading.place.path[-1].relation].preposition == "of"
        if opener.role in ("of", "noun") and not opener.acts and not (as_named and cue.word.endswith("s")):
            return False
        if (
            opener.role == "link"
            and opener.acts
            and not reading.guess
            and singular(cue.word) not in english.SORTS
        ):
            return False
        if cue.at > 0 > opener.at and opener.role != "back":
            return False
        # If it is an entity that such things are linked to, then it is a condition on them.
        named = await self._walk.graph.named(self._walk.owner, [key(cue.word), key(singular(cue.word))])
        proper = Place({each.id: each for each in named if not each.name.islower()})
        linked = {way.back for way in await self._walk.ways(proper)} if proper.entities else set()
        return not linked & (await self._walk.ways(reading.place) - {reading.place.path[-1].back})

    async def _widened(self, reading: Reading, described: Reading) -> Reading:
        """The city that someone works in may be that of the office that they work in. The names tell."""
        cue, last = reading.cues[0], reading.place.path[-1]
        word = singular(cue.word)
        wide = word in (english.GROUPS | english.PLACES) - english.NEAREST
        if not (wide and last.forward and self._is_containment(last)) or root(word) in self._vocabulary.roots:
            return described
        ways = [tie.way for tie in self._vocabulary.ties(cue)]
        further = [each for way in ways for each in await self._step(reading, way, 0, literal=False)]
        if not further:
            return described
        here, *there = await self._likeness.to_each(word, [r.place.names[0] for r in (described, *further)])
        if here >= max(there):
            return replace(described, literal=False)
        return replace(further[there.index(max(there))], cues=reading.cues, opener=reading.opener)

    async def _asides(self, reading: Reading, ties: list[Tie]) -> list[Reading]:
        """The word only adds to the step beside it, as "start" does to "date"."""
        cue, path = reading.cues[0], reading.place.path
        following = reading.cues[1] if len(reading.cues) > 1 else None
        if cue.role == "modifier":
            fits = path and await self._bears_on(cue.word, path[-1], cue.preposition)
            return [reading.then(0.05)] if fits or singular(cue.word) in english.SORTS else []
        if following and following.role == "modifier":
            head = replace(following, role=cue.role, acts=cue.acts, asked=cue.asked)
            return [
                replace(reading.then(0.1), cues=(head, *reading.cues[2:]), hints=(*reading.hints, cue.word))
            ]
        own_step = root(cue.word) in self._vocabulary.roots or cue.role != "verb"
        if following and not own_step:
            return [reading.then(_TRUST, hints=(*reading.hints, cue.word), must_step=True)]
        return []

    async def _guesses(self, reading: Reading, ties: list[Tie]) -> list[Reading]:
        """Each step that an unknown word might name."""
        cue = reading.cues[0]
        slight = cue.role == "link" or reading.must_step
        if not (self._guessing and self._may_guess(reading, ties)):
            return []
        bare = cue.role not in ("verb", "link") or cue.word == cue.preposition
        phrase = cue.word if bare else f"{cue.word} {cue.preposition}".strip()
        ways = await self._likeness.nearest(phrase, await self._walk.ways(reading.place))
        found = []
        for way in ways[:_MOST_GUESSED]:
            # "Other buildings by the designer of X" are ones that she designed.
            returns = reading.place.path[-1:] == (way.back,)
            if (returns and not slight) or way.back in (tie.way for tie in ties):
                continue
            for each in await self._step(reading, way, _GUESS - 0.2 * returns, literal=False):
                # With a relation between like things, a guess would be at its direction as well.
                alike = way.back in ways or way in await self._walk.ways(each.place)
                if each.place.holds_figures or not alike:
                    found.append(replace(each, guess=Guess(phrase, way, each.place, slight)))
        return found

    def _may_guess(self, reading: Reading, ties: list[Tie]) -> bool:
        cue = reading.cues[0]
        if reading.guess or cue.word in ("have", "from"):
            return False
        # "The speed of light" is not about whatever is called Speed.
        words = reading.wording.words
        if not reading.mention.marked and words[words.index(ENTITY) - 1] in english.ARTICLES:
            return False
        if cue.role == "link":
            return True
        # In "wrote the sequel to X", the verb names the step, and the noun another thing than X.
        governed = cue.role != "verb" and cue.at < 0 and [e.role for e in reading.cues[1:2]] == ["verb"]
        if governed and not (reading.must_step or reading.place.path):
            return False
        return not (ties or is_familiar(cue.word) or root(cue.word) in self._vocabulary.roots)

    async def _bears_on(self, word: str, way: Way, preposition: str = "") -> bool:
        ties = self._vocabulary.ties(Cue(word, "verb", 0, preposition=preposition))
        if any(tie.way.relation == way.relation for tie in ties):
            return True
        if ties or is_familiar(word) or word in FUNCTION_WORDS:
            return False
        return await self._likeness.of(word, likeness.phrase(way.relation)) >= _BEARS_ON
