"""The streams that Moot needs, made in one place."""

from nats.js import JetStreamContext, api
from nats.js.errors import NotFoundError

from moot_contracts import sources, subjects
from moot_runtime.settings.cache import CacheSettings
from moot_runtime.settings.schema import Store
from moot_runtime.settings.table import LONGEST_DEADLINE

RUNS = "MOOT_RUNS_V1"
INDEX = "MOOT_INDEX_V1"
INDEX_SUBJECT = "moot.index.v1"
CACHE = "MOOT_CACHE_V1"
CACHE_SUBJECT = "moot.cache.v1"
BODIES = "MOOT_BODIES_V1"
BODIES_STREAM = f"OBJ_{BODIES}"
SOURCES = "MOOT_SOURCES_V1"
JOBS = "MOOT_INGEST_V1"
UPLOADS = "MOOT_UPLOADS_V1"
TEXTS = "MOOT_TEXTS_V1"
SLOTS = "MOOT_SLOTS_V1"
SLOTS_SUBJECT = "moot.slots.v1"
_MOST_TICKETS = 10_000


async def declare(js: JetStreamContext, store: Store, *, update: bool) -> None:
    """Creates what is missing. Only the gateway passes `update`, so that services cannot fight over it.

    The run log has no age or size limit of its own, since those would cut runs in half. Whole runs
    are removed by the retention timer, and the gateway stops accepting when the store is full.
    """
    for config in _streams(store):
        await _ensure(js, config, update=update)


async def declare_cache(js: JetStreamContext, store: Store, cache: CacheSettings) -> None:
    """The cache service's own. When it is full, the oldest entry goes."""
    config = _base(store).evolve(
        name=CACHE,
        subjects=[f"{CACHE_SUBJECT}.*"],
        max_msgs_per_subject=1,
        max_msgs=cache.max_entries,
        max_age=round(cache.keep + LONGEST_DEADLINE),
    )
    await _ensure(js, config, update=True)


async def _ensure(js: JetStreamContext, config: api.StreamConfig, *, update: bool) -> None:
    try:
        stored = (await js.stream_info(config.name or "")).config
    except NotFoundError:
        await js.add_stream(config)
        return
    wanted = stored.evolve(
        max_age=config.max_age or 0, max_msgs=config.max_msgs or -1, num_replicas=config.num_replicas
    )
    if update and wanted != stored.evolve(max_age=stored.max_age or 0):
        await js.update_stream(wanted)


def _base(store: Store) -> api.StreamConfig:
    return api.StreamConfig(storage=api.StorageType.FILE, num_replicas=store.replicas, duplicate_window=1)


def _streams(store: Store) -> list[api.StreamConfig]:
    base = _base(store)
    # Index pages, and bodies orphaned by a crash, age out once no run can need them.
    outliving = base.evolve(max_age=round(store.retention + 2 * LONGEST_DEADLINE))
    everything = f"{subjects.LOG}.>"
    return [
        base.evolve(
            name=RUNS,
            subjects=[everything],
            republish=api.RePublish(src=everything, dest=subjects.live(everything)),
        ),
        outliving.evolve(name=INDEX, subjects=[f"{INDEX_SUBJECT}.*"]),
        outliving.evolve(
            name=BODIES_STREAM,
            subjects=[f"$O.{BODIES}.C.>", f"$O.{BODIES}.M.>"],
            discard=api.DiscardPolicy.NEW,
            allow_rollup_hdrs=True,
        ),
        base.evolve(
            name=SLOTS,
            subjects=[f"{SLOTS_SUBJECT}.*"],
            retention=api.RetentionPolicy.WORK_QUEUE,
            max_msgs_per_subject=_MOST_TICKETS,
            discard=api.DiscardPolicy.NEW,
            discard_new_per_subject=True,
        ),
        # Sources stay until their owner removes them.
        base.evolve(name=SOURCES, subjects=[f"{sources.CATALOG}.>"], max_msgs_per_subject=1),
        base.evolve(name=JOBS, subjects=[f"{sources.JOBS}.>"], retention=api.RetentionPolicy.WORK_QUEUE),
        base.evolve(name=UPLOADS, subjects=[f"{sources.UPLOADS}.>"]),
        base.evolve(name=TEXTS, subjects=[f"{sources.TEXTS}.>"]),
    ]
