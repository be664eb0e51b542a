"""The `[tools]` table."""

from moot_runtime.settings.table import Table


class ToolsSettings(Table):
    model: str = "default"
