"""The `[research]` table."""

from pydantic import Field

from moot_runtime.settings.table import Table


class ResearchSettings(Table):
    model: str = "default"
    rounds: int = Field(default=3, ge=1, le=3)
