"""The `[sources]` table: the user's documents and fact files."""

from moot_runtime.settings.table import Table


class SourcesSettings(Table):
    model: str = "default"
