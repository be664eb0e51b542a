"""The `[graph]` table."""

from moot_runtime.settings.table import Table


class GraphSettings(Table):
    model: str = "default"
