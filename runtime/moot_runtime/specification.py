"""Writes the contracts out as JSON Schemas and an AsyncAPI document: `make schemas`."""

import json
import re
import sys
from pathlib import Path
from typing import Any

from faststream.nats import NatsBroker
from faststream.specification import AsyncAPI
from pydantic import BaseModel

from moot_contracts import subjects
from moot_contracts.hints import CHUNK_STAGE, Bid, Chunk, Enquiry, Presence
from moot_contracts.messages import STAGES
from moot_contracts.state import SNAPSHOT_STAGE, CacheEntry, IndexPage, Snapshot
from moot_runtime.log.topology import CACHE_SUBJECT, INDEX_SUBJECT

_PARAMETERS = {
    "run": "The run's ID, which is the correlation ID",
    "round": "0; 1 once the critic has sent the draft back; or the round of research",
    "name": "`<branch>.<task ID>` for a task, the task ID for a result, `good` or `bad` for "
    "a rating, otherwise `_`",
    "branch": "The branch's name",
    "reply": "The request's own inbox",
    "owner": "The name that the caller's API key belongs to",
    "key": "A digest of a question and its scope",
}


def _address(stage: str) -> str:
    return f"{subjects.LOG}.{{run}}.{{round}}.{stage}.{{name}}"


CONTRACTS: dict[str, type[BaseModel]] = {
    **{_address(stage): kind for stage, kind in STAGES.items()},
    _address(SNAPSHOT_STAGE): Snapshot,
    subjects.live(_address(CHUNK_STAGE)): Chunk,
    subjects.ROSTER: Presence,
    f"{subjects.CALL}.{{branch}}.bid": Enquiry,
    "_INBOX.{reply}": Bid,
    f"{INDEX_SUBJECT}.{{owner}}": IndexPage,
    f"{CACHE_SUBJECT}.{{key}}": CacheEntry,
}


def documents() -> dict[str, Any]:
    """By path, relative to the folder of schemas."""
    broker = NatsBroker("nats://localhost:4222")
    for address, kind in CONTRACTS.items():
        broker.publisher(address, title=kind.__name__, description=kind.__doc__, schema=kind, persistent=True)
    asyncapi = AsyncAPI(broker, title="Moot", version="1", description="The messages on Moot's bus.")
    schemas = {f"v1/{kind.__name__}.json": kind.model_json_schema() for kind in CONTRACTS.values()}
    document = asyncapi.to_specification().to_jsonable()
    for channel in document["channels"].values():
        # AsyncAPI requires these, and FastStream leaves them out.
        if names := re.findall(r"{(\w+)}", channel["address"]):
            channel["parameters"] = {name: {"description": _PARAMETERS[name]} for name in names}
    return schemas | {"asyncapi.json": document}


if __name__ == "__main__":
    for name, document in documents().items():
        path = Path(sys.argv[1], name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(document, indent=1, sort_keys=True) + "\n")
