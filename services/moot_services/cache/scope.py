"""What must be equal, besides the question, for one run's answer to serve another."""

import hashlib
import json
import unicodedata
from collections.abc import Iterable, Sequence
from importlib.metadata import version

from moot_contracts.messages import Asked
from moot_contracts.values import Turn
from moot_runtime.models.seam import last_question
from moot_runtime.settings import Settings

_FORMAT = 1
_TABLES = {"roles", "experts", "math", "tools", "research", "search", "graph", "thinking", "sharing"}


class Scopes:
    def __init__(self, settings: Settings) -> None:
        models = {name: model.model_dump(exclude={"concurrency"}) for name, model in settings.models.items()}
        tables = settings.model_dump(mode="json", include=_TABLES)
        self._setup = _digest(_FORMAT, version("moot"), models, tables, bool(settings.searxng_url))

    def of(self, asked: Asked, turns: Sequence[Turn], running: Iterable[str]) -> str:
        """An answer given while a branch was away is not kept for its return. Experts may come and go."""
        run, place = asked.run, last_question(turns)
        others = [None if index == place else (turn.role, turn.content) for index, turn in enumerate(turns)]
        names = [(index, turn.name) for index, turn in enumerate(turns) if turn.name]
        # An answer given while tools were on offer shows only that the model wanted none of those.
        offered = [turn.demands.model_dump() for turn in turns if turn.demands]
        branches = sorted(name for name in running if not name.startswith("expert.")), sorted(asked.without)
        return _digest(
            self._setup, run.owner, run.mode, run.sampling.model_dump(), branches, others, *offered, *names
        )


def key_of(scope: str, question: str) -> str:
    return _digest(scope, unicodedata.normalize("NFC", question.strip()))


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]
