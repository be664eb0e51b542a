"""Uploads the files that have changed, in batches, a few batches at a time."""

import asyncio
import contextlib
import hashlib
from collections.abc import Callable, Iterator, Mapping
from io import BufferedReader
from pathlib import Path
from typing import NamedTuple

import httpx

from moot.client import check
from moot.ingesting.remote import PATH, Source
from moot.ingesting.report import Report
from moot_runtime.errors import MootError

_FILES_A_BATCH = 64
_BYTES_A_BATCH = 4 * 2**20
_IN_FLIGHT = 3
_ABOUT_A_FILE = (400, 413)


class File(NamedTuple):
    path: Path
    name: str
    size: int


def changed(
    names: Mapping[Path, str], stored: Mapping[str, Source], facts: bool, report: Report
) -> list[File]:
    files = []
    for path, name in names.items():
        source = stored.get(name)
        try:
            with path.open("rb") as file:
                if source and _is_settled(source, facts) and _digest(file) == source["sha256"]:
                    report.counts["unchanged"] += 1
                else:
                    files.append(File(path, name, path.stat().st_size))
        except OSError as error:
            report.fault(name, error.strerror or "it cannot be opened")
    return files


async def send(
    http: httpx.AsyncClient, files: list[File], facts: bool, report: Report, advance: Callable[[int], None]
) -> None:
    batches = _batches(files, 1 if facts else _FILES_A_BATCH)

    async def keep_sending() -> None:
        for batch in batches:
            await _send(http, batch, facts, report)
            advance(len(batch))

    senders = [asyncio.create_task(keep_sending()) for _ in range(_IN_FLIGHT)]
    try:
        await asyncio.gather(*senders)
    finally:
        for sender in senders:
            sender.cancel()


def _is_settled(source: Source, facts: bool) -> bool:
    return source["status"] == "ready" and (
        not facts or source["facts_extracted"] or source["kind"] == "facts"
    )


def _digest(file: BufferedReader) -> str:
    return hashlib.file_digest(file, "sha256").hexdigest()


def _batches(files: list[File], most: int) -> Iterator[list[File]]:
    batch: list[File] = []
    for file in files:
        if batch and (len(batch) == most or sum(each.size for each in batch) + file.size > _BYTES_A_BATCH):
            yield batch
            batch = []
        batch.append(file)
    if batch:
        yield batch


async def _send(http: httpx.AsyncClient, batch: list[File], facts: bool, report: Report) -> None:
    with contextlib.ExitStack() as stack:
        opened = {}
        for file in batch:
            try:
                opened[file] = stack.enter_context(file.path.open("rb"))
            except OSError as error:
                report.fault(file.name, error.strerror or "it cannot be opened")
        if not opened:
            return
        response = await http.post(
            PATH,
            params={"facts": facts},
            data={"name": [file.name for file in opened], "origin": [file.path.as_uri() for file in opened]},
            files=[("file", (file.name, content)) for file, content in opened.items()],
        )
    try:
        report.take((await check(response)).json()["data"])
    except MootError as error:
        if response.status_code not in _ABOUT_A_FILE:
            raise
        for file in opened:
            if len(opened) == 1:
                report.fault(file.name, str(error))
            else:  # to find the one that is at fault
                await _send(http, [file], facts, report)
