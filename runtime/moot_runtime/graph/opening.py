"""Chooses the store. Nothing is connected, and no driver imported, until it is used."""

from moot_runtime.graph.sqlite import SqliteStore
from moot_runtime.graph.store import Store
from moot_runtime.settings import Settings


def open_store(settings: Settings) -> Store:
    return SqliteStore(settings.data_dir / "graph.sqlite")
