"""The `[graph]` table."""

from pydantic import Field

from moot_contracts.values import Token
from moot_runtime.settings.table import Seconds, Table
from moot_runtime.settings.tools import Variable


class ExistingGraph(Table):
    """A Neo4j database that is not Moot's, and is only read."""

    url_env: Variable
    owners: tuple[Token, ...] = Field(min_length=1)
    name_properties: tuple[str, ...] = Field(default=("name",), min_length=1)
    labels: tuple[str, ...] = ()
    refresh: Seconds = 300


class GraphSettings(Table):
    model: str = "default"
    most_answers: int = Field(default=200, ge=1, le=2000)
    timeout: Seconds = 5
    existing: ExistingGraph | None = None
