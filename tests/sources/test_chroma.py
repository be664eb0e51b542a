import asyncio
import contextlib
import resource

import pytest

from moot_runtime.chroma import Chroma
from moot_runtime.errors import Unreachable
from moot_runtime.settings import load
from tests.support.chroma import ChromaServer


def opened(folder, url="", **options):
    settings = load({"MOOT_DATA_DIR": str(folder), "MOOT_CHROMA_URL": url})
    return contextlib.aclosing(Chroma(settings, "library", **options))


def count(collection):
    return collection.count()


def nearest(collection):
    return collection.query([[1.0, 1.0]])["ids"][0]


def write(collection):
    collection.upsert(["a"], [[3.0, 0.0]])


@pytest.mark.parametrize("served", [False, True])
async def test_a_search_during_a_collections_first_write_does_not_fail(tmp_path, request, served):
    async def search_until_found(name):
        while not await chroma.use(name, nearest):
            pass

    async with opened(tmp_path, request.getfixturevalue("chroma_server").url if served else "") as chroma:
        for name in (f"raced-{number}" for number in range(20)):
            assert await chroma.use(name, nearest) == []
            async with asyncio.timeout(30):
                await asyncio.gather(*(search_until_found(name) for _ in range(3)), chroma.use(name, write))
            assert await chroma.use(name, count) == 1


async def test_a_collection_that_was_pushed_out_of_memory_is_still_searched(tmp_path, monkeypatch):
    """Chroma keeps one index for every five files that it may open, in places picked by a hash."""
    monkeypatch.setattr(resource, "getrlimit", lambda _: (5 * 64, 5 * 64))
    names = [f"shelf-{number}" for number in range(40)]
    async with opened(tmp_path) as chroma:
        for name in names:
            assert await chroma.use(name, nearest) == []
            await chroma.use(name, write)
        assert [await chroma.use(name, nearest) for name in names] == [["a"]] * len(names)


async def test_a_folder_has_one_opener_at_a_time_and_compares_by_cosine(tmp_path):
    async with opened(tmp_path) as second:
        async with opened(tmp_path) as first:
            await first.use("things", lambda c: c.add(["a"], [[3.0, 0.0]]))
            with pytest.raises(Unreachable, match=r"Another process .* MOOT_CHROMA_URL"):
                await second.use("things", count)
        found = await second.use("things", lambda c: c.query([[1.0, 1.0]]))
        assert found["distances"] == [[pytest.approx(1 - 0.5**0.5)]]
        await second.drop("things")
        assert await second.names() == []
        assert await second.use("things", count) == 0


async def test_a_hung_or_dead_server_is_unreachable_and_its_password_is_kept(tmp_path, caplog, monkeypatch):
    caplog.set_level("DEBUG")
    with ChromaServer(tmp_path) as server:
        url = server.url.replace("//", "//me:hunter2@")
        async with opened(tmp_path, url) as used, opened(tmp_path, url, seconds=0.2) as unused:
            assert await used.names() == []
            with server.hung(), monkeypatch.context() as patch:
                patch.setattr(used, "_seconds", 0.2)
                for chroma in (used, unused):
                    with pytest.raises(Unreachable, match=f"Chroma at 127.0.0.1:{server.port} cannot"):
                        await chroma.names()
            assert await used.names() == []
            server.stop()
            with pytest.raises(Unreachable) as raised:
                await used.use("things", count)
    assert "hunter2" not in f"{raised.value} {caplog.text}"
