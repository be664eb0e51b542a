"""A connection to Neo4j, whose errors name their cause and never the password."""

import asyncio
import contextlib
import importlib
import logging
from collections.abc import AsyncIterator, Iterator
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote, urlsplit

from moot_runtime.errors import SetupError, Unreachable

if TYPE_CHECKING:
    from neo4j import AsyncDriver, AsyncManagedTransaction, AsyncSession

logger = logging.getLogger(__name__)

_RACES_LOST = 3
_SCHEMES = [scheme + tls for scheme in ("neo4j", "bolt") for tls in ("", "+s", "+ssc")]


class Bolt:
    def __init__(self, url: str, variable: str, timeout: float) -> None:
        """`variable` is what errors call the URL."""
        self._url, self._variable, self._timeout = url, variable, timeout
        self._driver: AsyncDriver | None = None
        self._database: str | None = None

    async def read(self, query: str, **values: Any) -> list[list[Any]]:
        """Tried once, and briefly: a question should not wait for a database that is down."""
        async with await self._session("READ") as session:
            from neo4j import Query

            with self._translated():
                async with asyncio.timeout(self._timeout):
                    return await (await session.run(Query(query, timeout=self._timeout), values)).values()

    async def stream(self, query: str, **values: Any) -> AsyncIterator[list[Any]]:
        async with await self._session("READ") as session:
            with self._translated():
                async for record in await session.run(query, values):
                    yield record.values()

    async def write(self, *queries: str, **values: Any) -> list[list[Any]]:
        """One transaction, which the driver repeats after a passing fault. Gives the last query's rows."""

        async def work(transaction: AsyncManagedTransaction) -> list[list[Any]]:
            return [await (await transaction.run(query, values)).values() for query in queries][-1]

        async with await self._session("WRITE") as session:
            from neo4j.exceptions import ConstraintError

            with self._translated():
                for _ in range(_RACES_LOST):
                    # A rival's MERGE made the node first. The next try finds it.
                    with contextlib.suppress(ConstraintError):
                        return await session.execute_write(work)
                return await session.execute_write(work)

    async def aclose(self) -> None:
        driver, self._driver = self._driver, None
        if driver:
            await driver.close()

    async def _session(self, access: str) -> AsyncSession:
        if self._driver is None:
            await asyncio.to_thread(importlib.import_module, "neo4j")
        self._driver = self._driver or self._open()
        return self._driver.session(
            database=self._database,
            default_access_mode=access,
            bookmark_manager=self._driver.execute_query_bookmark_manager,
        )

    def _open(self) -> AsyncDriver:
        from neo4j import AsyncGraphDatabase

        # It warns of every label that a query names and the database does not have yet.
        logging.getLogger("neo4j.notifications").setLevel(logging.ERROR)
        address, auth, self._database = self._parsed()
        with self._translated():
            return AsyncGraphDatabase.driver(
                address,
                auth=auth,
                connection_timeout=self._timeout,
                max_transaction_retry_time=self._timeout,
                liveness_check_timeout=1,
                telemetry_disabled=True,
            )

    def _parsed(self) -> tuple[str, tuple[str, str] | None, str | None]:
        with contextlib.suppress(ValueError):
            url = urlsplit(self._url.strip())
            stray = "@" in url.path or url.query or url.fragment
            if url.scheme in _SCHEMES and url.hostname and url.port != 0 and not stray:
                auth = (unquote(url.username), unquote(url.password or "")) if url.username else None
                return f"{url.scheme}://{url.netloc.rpartition('@')[2]}", auth, url.path.strip("/") or None
        raise SetupError(
            f"{self._variable} must look like neo4j://user:password@host:7687/database, "
            "with any of / ? # @ in the password percent-encoded."
        )

    @contextlib.contextmanager
    def _translated(self) -> Iterator[None]:
        from neo4j.exceptions import AuthError, DriverError, Neo4jError

        try:
            yield
        except AuthError:
            raise SetupError(f"Neo4j refused the user name or password in {self._variable}.") from None
        except Neo4jError as error:
            # Its message may quote anything that is stored, so it goes to the log alone.
            logger.warning("Neo4j refused a query: %s", error)
            raise Unreachable(f"Neo4j at {self._variable} refused a query ({error.code})") from None
        except TimeoutError:
            raise Unreachable(f"Neo4j at {self._variable} did not reply in {self._timeout:g} s") from None
        except DriverError, OSError, ValueError:
            raise Unreachable(f"Neo4j cannot be reached at {self._variable}") from None
