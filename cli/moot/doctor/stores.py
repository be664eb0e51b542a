"""The data directory, the embedding model, Chroma and the graph."""

import contextlib
import os
import shutil
import tempfile

from moot.doctor.findings import Check, Finding, fail, ok, warn
from moot_runtime import embeddings
from moot_runtime.chroma import Chroma
from moot_runtime.errors import MootError
from moot_runtime.graph.bolt import Bolt
from moot_runtime.graph.existing import TYPES
from moot_runtime.graph.opening import open_store
from moot_runtime.settings import Settings

_LOW_DISK = 2**30
_NOBODY = "doctor"


async def disk(settings: Settings) -> Check:
    nearest = next(path for path in (settings.data_dir, *settings.data_dir.parents) if path.exists())
    try:
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        fix = "Set MOOT_DATA_DIR to a folder that this user can write to."
        yield fail(f"Cannot write in {nearest}: {error.strerror}.", fix)
        return
    free = shutil.disk_usage(nearest).free
    text = f"{settings.data_dir} has {free / 2**30:.1f} GiB free"
    yield ok(text) if free >= _LOW_DISK else warn(f"{text}.", "Make room, or move MOOT_DATA_DIR.")


async def embedder() -> Check:
    if embeddings.needs_download():
        text = f"{embeddings.MODEL} has not been downloaded."
        if os.getenv("HF_HUB_OFFLINE", "").lower() in ("1", "true", "yes", "on"):
            yield fail(text, "Unset HF_HUB_OFFLINE for one start, or point HF_HOME at a cache that holds it.")
        else:
            yield warn(text, "`moot serve` fetches it once.")
        return
    try:
        [vector] = await embeddings.Embedder().embed(["Is anybody there?"])
    except Exception as error:  # noqa: BLE001  The tokeniser raises bare Exceptions.
        fix = "Delete it from Hugging Face's cache, and `moot serve` fetches it again."
        yield fail(f"{embeddings.MODEL} cannot be loaded: {str(error)[:200]}", fix)
    else:
        yield ok(f"{embeddings.MODEL}, {len(vector)} dimensions")


async def chroma(settings: Settings) -> Check:
    if not settings.chroma_url:
        yield _embedded("On disk", "MOOT_CHROMA_URL")
        return
    try:
        async with contextlib.aclosing(Chroma(settings, "", seconds=10)) as client:
            names = await client.names()
    except MootError as error:
        yield fail(error, "Start Chroma 1.0 or newer, or correct MOOT_CHROMA_URL: http://HOST:8000.")
    else:
        yield ok(f"The server answers; collections: {len(names)}")


async def graph(settings: Settings) -> Check:
    if not settings.neo4j_url:
        yield _embedded("SQLite", "MOOT_NEO4J_URL")
    else:
        try:
            async with contextlib.aclosing(open_store(settings)) as store:
                await store.relations(_NOBODY)
            yield ok("Neo4j answers")
        except MootError as error:
            yield _neo4j_fault(error, "MOOT_NEO4J_URL")
    if existing := settings.graph.existing:
        url = os.environ.get(existing.url_env, "")
        try:
            async with contextlib.aclosing(Bolt(url, existing.url_env, settings.graph.timeout)) as bolt:
                yield ok(f"The existing Neo4j answers; relationship types: {len(await bolt.read(TYPES))}")
        except MootError as error:
            yield _neo4j_fault(error, existing.url_env)


def _neo4j_fault(error: MootError, variable: str) -> Finding:
    return fail(error, f"Start Neo4j, or correct {variable}: bolt://USER:PASSWORD@HOST:7687/DATABASE.")


def _embedded(kind: str, variable: str) -> Finding:
    if "KUBERNETES_SERVICE_HOST" in os.environ:
        text = f"{kind}, in the data directory, which other pods cannot see and which goes with this one."
        return warn(text, f"Set {variable}, unless `moot serve` runs alone on a lasting volume.")
    return ok(f"{kind}, in the data directory")
