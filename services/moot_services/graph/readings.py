"""A reading of a question: a path that exists, along which every word so far has a part."""

from dataclasses import dataclass, replace

from moot_runtime.graph.facts import Way
from moot_services.graph.cues import Cue
from moot_services.graph.linking import Mention
from moot_services.graph.walk import Place
from moot_services.graph.wording import Wording


@dataclass(frozen=True)
class Guess:
    """A step for which a word was taken on trust."""

    word: str
    way: Way
    reached: Place
    slight: bool
    """The word that calls for the step says next to nothing, as "in" does."""


@dataclass(frozen=True)
class Reading:
    mention: Mention
    wording: Wording
    cues: tuple[Cue, ...]
    """Those that are still to be read."""
    place: Place
    cost: float
    opener: Cue | None = None
    """The word that named the last step."""
    taken_for: Cue | None = None
    """A noun that is taken on trust to describe the place."""
    trusted: tuple[tuple[str, Place], ...] = ()
    """Every such noun so far, with its place."""
    literal: bool = True
    """Each step was named in the relation's own words."""
    loose: bool = False
    """It was found from the question's words, without their grammar."""
    resembles: bool = False
    """It only suits the question better than the other paths do."""
    must_step: bool = False
    hints: tuple[str, ...] = ()
    """Words that must bear on the next step, as "spoken" does in "the language spoken in"."""
    guess: Guess | None = None
    proposed: Mention | None = None
    """The answer that a yes-or-no question puts forward."""

    @property
    def confirms(self) -> bool:
        """The answer that was put forward has been reached."""
        return bool(self.proposed and any(each.id in self.place.entities for each in self.proposed.entities))

    def then(self, cost: float, **changes: object) -> Reading:
        return replace(self, cues=self.cues[1:], cost=self.cost + cost, **changes)  # type: ignore[arg-type]
