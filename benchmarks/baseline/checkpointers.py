"""LangGraph's checkpointers, set up for speed. Like nats-server, neither waits for the disk."""

import contextlib
from collections.abc import AsyncIterator
from pathlib import Path

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from psycopg.rows import dict_row
from psycopg_pool import AsyncConnectionPool

_CONNECTIONS = 8


@contextlib.asynccontextmanager
async def opened(store: str, folder: Path) -> AsyncIterator[BaseCheckpointSaver | None]:
    """`store` is `none`, `sqlite` or the address of a Postgres server."""
    if store == "none":
        yield None
    elif store == "sqlite":
        async with AsyncSqliteSaver.from_conn_string(str(folder / "checkpoints.db")) as saver:
            await saver.setup()  # turns the write-ahead log on
            await saver.conn.execute("PRAGMA synchronous=OFF")
            yield saver
    else:
        options = {"autocommit": True, "prepare_threshold": 0, "row_factory": dict_row}
        async with AsyncConnectionPool(store, min_size=_CONNECTIONS, kwargs=options, open=False) as pool:
            saver = AsyncPostgresSaver(pool)
            await saver.setup()
            yield saver
