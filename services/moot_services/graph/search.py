"""Finds the cheapest readings of a question, best first. No language model is involved."""

import heapq
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from moot_runtime.text.words import words
from moot_services.graph import cues, wording
from moot_services.graph.linking import Mention, is_cased
from moot_services.graph.moves import Moves
from moot_services.graph.readings import Reading
from moot_services.graph.ties import Vocabulary
from moot_services.graph.walk import Place

MARGIN = 0.07
"""Readings that cost no more than this above the best are its rivals."""
_MOST_MENTIONS = 6
_MOST_WORDS = 12
_MOST_MOVES = 400


def openings(text: str, mentions: Sequence[Mention], vocabulary: Vocabulary) -> list[Reading]:
    """Every way to begin. Raises Unfit, with the likeliest entity's reason, if there is none."""
    found, reasons = [], []
    for mention in mentions[:_MOST_MENTIONS]:
        others = [each for each in mentions[:_MOST_MENTIONS] if not each.overlaps(mention)]
        for other in (None, *others):
            try:
                read = wording.read(text, mention, vocabulary.roots, other)
            except wording.Unfit as reason:
                reasons.append(reason)
                continue
            if not is_cased(text):
                read = replace(read, names=frozenset(words(" ".join(e.name for e in others if e.proper))))
            start = Place({entity.id: entity for entity in mention.entities})
            # A yes-or-no question is best walked from its subject, which is seldom a hub.
            doubt = mention.doubt + (other.doubt + 0.1 * (other.start < mention.start) if other else 0)
            found += [
                Reading(mention, read, tuple(order), start, doubt, proposed=other)
                for order in cues.orders(read.words)
                if 0 < len(order) <= _MOST_WORDS
            ]
    if not found:
        raise reasons[0] if reasons else wording.Unfit("The question names no relation.")
    return found


async def cheapest(starts: Sequence[Reading], moves: Moves) -> list[Reading]:
    """The best reading and its rivals."""
    tickets = count()
    waiting = sorted((reading.cost, next(tickets), reading) for reading in starts)
    done: list[Reading] = []
    for _ in range(_MOST_MOVES):
        if not waiting or (done and waiting[0][0] > done[0].cost + MARGIN):
            break
        reading = heapq.heappop(waiting)[2]
        if reading.cues:
            for each in await moves.after(reading):
                heapq.heappush(waiting, (each.cost, next(tickets), each))
        elif _is_whole(reading):
            done.append(reading)
    return done


def _is_whole(reading: Reading) -> bool:
    if not reading.place.path or reading.must_step or reading.hints:
        return False
    if reading.guess and reading.wording.form in ("fragment", "whether"):
        return False
    asks_who = re.search(r"^whom?\b|\bwhom?$", " ".join(reading.wording.words))
    return not (asks_who and reading.place.holds_figures)
