"""The one place that opens Chroma: the server at MOOT_CHROMA_URL, else a folder of the data directory."""

import asyncio
import base64
import contextlib
import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote, urlsplit

from moot_runtime.errors import MootError, SetupError, Unreachable
from moot_runtime.settings import Settings
from moot_runtime.system.locks import try_lock

if TYPE_CHECKING:
    from chromadb.api import ClientAPI
    from chromadb.api.models.Collection import Collection

logger = logging.getLogger(__name__)


_THREADS = 4
_NO_INDEX = "Nothing found on disk"
_NO_SUCH_ID = "moot-no-such-id"


class Chroma:
    """Nothing is imported or opened before the first call. Calls raise Unreachable or SetupError."""

    def __init__(self, settings: Settings, folder: str, *, seconds: float = 30) -> None:
        """A server that is silent for `seconds` counts as down."""
        self._url = settings.chroma_url.get_secret_value() if settings.chroma_url else None
        self._folder = settings.data_dir / folder
        self._seconds = seconds
        # Its own threads, so that a hung server cannot take those that the rest of the process needs.
        self._threads = ThreadPoolExecutor(_THREADS, "chroma")
        self._opening = threading.Lock()
        self._held = contextlib.ExitStack()
        self._client: ClientAPI | None = None
        self._collections: dict[str, Collection] = {}

    async def use[T](self, name: str, work: Callable[[Collection], T]) -> T:
        """Runs `work` in a thread on that collection, made if missing: by cosine, with no embedder.

        `work` may be run again, so it must be safe to repeat.
        """

        def on_collection(client: ClientAPI) -> T:
            from chromadb.errors import NotFoundError

            if known := self._collections.get(name):
                with contextlib.suppress(NotFoundError):  # somebody has dropped it
                    return _with_its_index(known, work)
            collection = self._collections[name] = client.get_or_create_collection(
                name, configuration={"hnsw": {"space": "cosine"}}, embedding_function=None
            )
            return _with_its_index(collection, work)

        return await self._run(on_collection)

    async def names(self) -> list[str]:
        return await self._run(lambda client: [collection.name for collection in client.list_collections()])

    async def drop(self, name: str) -> None:
        def delete(client: ClientAPI) -> None:
            from chromadb.errors import NotFoundError

            with contextlib.suppress(NotFoundError):
                client.delete_collection(name)

        await self._run(delete)

    async def aclose(self) -> None:
        """Waits for writes under way on disk, so that the folder is whole when its lock is let go."""
        await asyncio.to_thread(self._threads.shutdown, wait=not self._url, cancel_futures=True)
        await asyncio.to_thread(self._held.close)

    async def _run[T](self, work: Callable[[ClientAPI], T]) -> T:
        try:
            # Bounds the wait for a thread too. The first call has an import to pay for.
            async with asyncio.timeout(self._seconds if self._url and self._client else None):
                return await asyncio.wrap_future(self._threads.submit(lambda: work(self._open())))
        except MootError:
            raise
        except Exception as error:  # Chroma raises bare Exceptions and ValueErrors
            if not self._url:
                raise Unreachable(f"Chroma cannot use {self._folder}: {str(error)[:200]}") from None
            logger.debug("Chroma failed", exc_info=True)
            place = self._url.rpartition("@")[2].rpartition("//")[2].partition("/")[0]
            raise Unreachable(f"Chroma at {place} cannot be used ({type(error).__name__})") from None

    def _open(self) -> ClientAPI:
        if self._client is None:
            # Chroma imports `numpy.typing` first, which fails while another thread is importing numpy.
            import numpy  # noqa: F401
            from chromadb.config import Settings as Config

            # Without `_env_file`, a `.env` in the working directory could configure it.
            config = Config(anonymized_telemetry=False, _env_file=None)
            address, headers = self._probe(self._url) if self._url else ("", {})
            with self._opening:
                if self._client is None:
                    self._client = (
                        self._served(address, headers, config) if address else self._on_disk(config)
                    )
        return self._client

    def _probe(self, url: str) -> tuple[str, dict[str, str]]:
        """Chroma's client would wait for ever on its first request. A login moves to a header."""
        import httpx

        parts, headers = urlsplit(url), {}
        if parts.scheme not in ("http", "https"):
            raise SetupError("MOOT_CHROMA_URL must look like http://host:8000.")
        if parts.username is not None:
            login = unquote(f"{parts.username}:{parts.password or ''}").encode()
            headers["Authorization"] = f"Basic {base64.b64encode(login).decode()}"
        address = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}"
        httpx.get(f"{address}/api/v2/heartbeat", headers=headers, timeout=self._seconds).raise_for_status()
        return address, headers

    def _served(self, address: str, headers: dict[str, str], config: Any) -> ClientAPI:
        import chromadb

        client: Any = chromadb.HttpClient(address, headers=headers, settings=config)
        client._server._session.timeout = self._seconds  # it has no setting for this
        self._held.callback(client.close)
        return client  # type: ignore[no-any-return]

    def _on_disk(self, config: Any) -> ClientAPI:
        import chromadb

        if not (lock := try_lock(self._folder / "moot.lock")):
            raise Unreachable(
                f"Another process has {self._folder} open, and Chroma on disk cannot be shared. "
                "Stop it, or set MOOT_CHROMA_URL to a Chroma server."
            )
        with contextlib.ExitStack() as opened:
            opened.enter_context(lock)
            client: Any = chromadb.PersistentClient(self._folder, config)
            opened.callback(client.close)
            self._held = opened.pop_all()
        return client  # type: ignore[no-any-return]


def _with_its_index[T](collection: Collection, work: Callable[[Collection], T]) -> T:
    """Only a write makes Chroma build a collection's index, and a read fails while there is none.

    That is so during the first write, which may be another process's, and once a small index, which is not
    saved, has been pushed out of memory. A write that changes nothing builds it from Chroma's own log.
    """
    from chromadb.errors import InternalError

    try:
        return work(collection)
    except InternalError as error:
        if _NO_INDEX not in str(error):
            raise
    collection.delete(ids=[_NO_SUCH_ID])
    return work(collection)
