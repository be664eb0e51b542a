"""The `[math]` table."""

from pydantic import Field

from moot_runtime.settings.table import Seconds, Table


class MathSettings(Table):
    model: str = "default"
    workers: int = Field(default=2, ge=1, le=64)
    seconds: Seconds = 8
    memory_mb: int = Field(default=1024, ge=256, le=2**20)
    answer_chars: int = Field(default=10_000, ge=100, le=100_000)
