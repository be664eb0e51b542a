"""The `[math]` table."""

from moot_runtime.settings.table import Table


class MathSettings(Table):
    model: str = "default"
