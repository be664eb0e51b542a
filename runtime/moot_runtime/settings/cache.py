"""The `[cache]` table."""

from pydantic import Field

from moot_contracts.values import ServiceName
from moot_runtime.settings.table import LONGEST_DEADLINE, Count, Seconds, Table


class CacheSettings(Table):
    enabled: bool = True
    max_entries: Count = 100_000
    keep_days: float = Field(default=7, gt=0, le=36_500)
    keep_briefly: float = Field(default=300, ge=0, le=86_400)
    creative: tuple[ServiceName, ...] = ("expert.writing",)
    wait: float = Field(default=30, ge=0, le=LONGEST_DEADLINE)
    timeout: Seconds = 0.5

    @property
    def keep(self) -> float:
        return self.keep_days * 86_400
