"""Chooses the store. Nothing is connected, and no driver imported, until it is used."""

import os

from moot_runtime.graph.bolt import Bolt
from moot_runtime.graph.existing import ExistingNeo4j
from moot_runtime.graph.neo4j import Neo4jStore
from moot_runtime.graph.sqlite import SqliteStore
from moot_runtime.graph.store import Graph, Store
from moot_runtime.settings import Settings


def open_store(settings: Settings) -> Store:
    if settings.neo4j_url:
        url = settings.neo4j_url.get_secret_value()
        return Neo4jStore(Bolt(url, "MOOT_NEO4J_URL", settings.graph.timeout))
    return SqliteStore(settings.data_dir / "graph.sqlite")


def open_graphs(settings: Settings) -> list[Graph]:
    """All that a question may be answered from."""
    graphs: list[Graph] = [open_store(settings)]
    if existing := settings.graph.existing:
        bolt = Bolt(os.environ.get(existing.url_env, ""), existing.url_env, settings.graph.timeout)
        graphs.append(ExistingNeo4j(bolt, existing, settings.graph.timeout))
    return graphs
