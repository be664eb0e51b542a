"""Finds candidates by embedding without holding a question up, whatever state Chroma is in."""

import asyncio
import contextlib
import logging
import time
from collections.abc import AsyncIterator, Iterator

from moot_contracts.values import Filing
from moot_runtime.errors import MootError, Unreachable
from moot_services.cache.matching import verifier
from moot_services.cache.vectors import Vectors

logger = logging.getLogger(__name__)

_RETRY_SECONDS = 2
_FIRST_OPENING_SECONDS = 4


class Neighbours:
    def __init__(self, vectors: Vectors, timeout: float) -> None:
        self._vectors = vectors
        self._timeout = timeout
        self._opening: asyncio.Task[None] | None = None
        self._tried = asyncio.Event()
        self._patient_until = 0.0
        self._fault: str | None = "Chroma is still being opened"
        self._arriving: list[Filing] = []

    @property
    def cold(self) -> bool:
        """The embedding model and Chroma have yet to be loaded."""
        return not self._tried.is_set()

    @contextlib.asynccontextmanager
    async def lifespan(self) -> AsyncIterator[None]:
        try:
            yield
        finally:
            if self._opening:
                self._opening.cancel()
            await self._vectors.aclose()

    async def warm(self) -> None:
        self._start()
        await self._tried.wait()

    async def usable(self) -> Vectors:
        """For work that can wait. Raises Unreachable while Chroma is down."""
        await self.warm()
        if self._fault:
            raise Unreachable(self._fault)
        return self._vectors

    @contextlib.contextmanager
    def arriving(self, filing: Filing) -> Iterator[None]:
        """While its vector is being written, an entry is a candidate for every question in its scope."""
        self._arriving.append(filing)
        try:
            yield
        finally:
            self._arriving.remove(filing)

    async def near(self, scope: str, question: str, until: float) -> dict[str, float | None]:
        """Keys, with their cosines where known. Raises Unreachable: at once, if Chroma was down before."""
        arriving = {each.key for each in self._arriving if each.scope == scope}
        self._start()
        if self.cold:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._tried.wait(), min(until, self._patient_until) - time.time())
        if self._fault:
            raise Unreachable(self._fault)
        try:
            async with asyncio.timeout(self._timeout):
                found = await self._vectors.nearest(scope, question)
        except (MootError, TimeoutError) as error:
            fault = str(error) or f"Chroma took more than {self._timeout:g} s"
            if not self._fault:
                self._fail(fault)
                self._opening = asyncio.create_task(self._open())
            raise Unreachable(fault) from None
        close = {key: cosine for key, cosine in found.items() if cosine >= verifier.LEAST_SIMILARITY}
        return {**close, **dict.fromkeys(arriving - found.keys())}

    def _start(self) -> None:
        if self._opening is None:
            self._patient_until = time.time() + _FIRST_OPENING_SECONDS
            self._opening = asyncio.create_task(self._open())

    async def _open(self) -> None:
        """Tries until Chroma answers, so that no question has to find out."""
        while self._fault:
            try:
                await self._vectors.open()
                await asyncio.to_thread(verifier.prepare)
                self._fault = None
            except MootError as error:
                self._fail(str(error))
            self._tried.set()
            await asyncio.sleep(_RETRY_SECONDS if self._fault else 0)

    def _fail(self, fault: str) -> None:
        if self.cold or not self._fault:
            logger.warning("For now the cache matches only identical questions: %s", fault)
        self._fault = fault
