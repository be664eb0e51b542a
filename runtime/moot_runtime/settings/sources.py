"""The `[sources]` table: the user's documents and fact files."""

from moot_runtime.settings.table import Count, Table


class SourcesSettings(Table):
    model: str = "default"
    upload_bytes: Count = 256 * 2**20
    max_bytes: Count = 8 * 2**30
