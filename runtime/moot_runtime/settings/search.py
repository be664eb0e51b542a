"""The `[search]` table: where research looks on the web, and what it may fetch."""

from moot_runtime.settings.table import Table


class SearchSettings(Table):
    pass
