"""One behaviour suite, for Chroma on disk and for a Chroma server."""

import asyncio
import contextlib
import shutil

import pytest

from moot_runtime.chroma import Chroma
from moot_runtime.embeddings import Embedder
from moot_runtime.library import keywords
from moot_runtime.library.vectors import Vectors
from moot_runtime.sources.catalog import Catalog
from tests.support.deployment import eventually
from tests.support.library import library, listed, upload

pytestmark = pytest.mark.usefixtures("either_chroma")

DOCUMENTS = {
    "pets.txt": "Our puppy barks at the postman and chews every shoe in the house.",
    "trip.md": "# Café Müller\n\nWe ate cake in Zürich, and were running late for the train.",
    "band.md": "# The Who\n\nFormed in London in 1964.",
    "faults.txt": "Invoices are archived each night. The archive job stops with QX-4471 if the disk is full.",
    "errors.txt": "An error code tells what went wrong. Look each error code up in the table of error codes.",
}


def chapters(word, count):
    return "\n\n".join(f"# Chapter {n}\n\nThe lighthouse log is {word} here." for n in range(count))


async def vectors_stored(moot):
    """Once the ingest service has let go of them."""
    _, shelf = await Catalog(moot.host.connection).shelf("local")
    async with contextlib.aclosing(Chroma(moot.settings(), "library")) as chroma:
        return [
            await chroma.use(name, lambda c: c.count()) for name in await chroma.names() if shelf.id in name
        ]


async def test_search_goes_by_meaning_by_keywords_and_by_title(moot, embedder, monkeypatch):
    await moot.start("gateway", "ingest")
    shelf = library(moot)
    assert await shelf.is_empty("local")
    assert await shelf.search("local", ["dog"], 3) == [[]]
    assert {each["outcome"] for each in await upload(moot, DOCUMENTS)} == {"added"}
    assert not await shelf.is_empty("local")
    best = {
        "a noisy young dog": "pets.txt",
        "CAFE MULLER": "trip.md",
        "who runs in zurich": "trip.md",
        "the who": "band.md",
        "error code qx-4471": "faults.txt",
        'archiving" OR (NEAR * ': "faults.txt",
    }
    found = await shelf.search("local", list(best), 3)
    assert [passages[0].file for passages in found] == list(best.values())
    assert {len(passages) for passages in found} == {3}
    assert (found[0][0].title, found[0][0].text) == ("pets", DOCUMENTS["pets.txt"])
    assert (found[1][0].title, found[1][0].page, found[1][0].position) == ("Café Müller", None, 0)
    assert [len(each) for each in await shelf.search("local", ["", "?", "x" * 10**6], 500)] == [5] * 3

    # Far more passages are nearer to it than the one that has the word, and the words are all common.
    monkeypatch.setattr(keywords, "_MOST_SCORED", 10)
    await upload(moot, {"log.md": chapters("dull", 40), "odd.txt": "Pay the plumber, reference zq9."})
    (hits,) = await shelf.search("local", ["zq9 in the dull lighthouse log chapter"], 2)
    odd = next(hit for hit in hits if hit.file == "odd.txt")
    query, passage = await embedder.embed(["zq9 in the dull lighthouse log chapter", f"odd\n{odd.text}"])
    assert odd.similarity == pytest.approx(query @ passage, abs=1e-3)
    (hits,) = await shelf.search("local", ["lighthouse chapter 33"], 1)
    assert (hits[0].position, hits[0].text[:12]) == (33, "# Chapter 33")


async def test_an_update_never_leaves_a_document_missing_or_mixed(moot):
    await moot.start("gateway")
    stop = await moot.start("ingest")
    shelf, catalog = library(moot), Catalog(moot.host.connection)
    await upload(moot, {"log.md": chapters("v0", 20)})

    async def update():
        for number in range(1, 5):
            before = await catalog.version("local")
            assert (await upload(moot, {"log.md": chapters(f"v{number}", 20)}))[0]["outcome"] == "updated"
            assert await catalog.version("local") > before

    updating = asyncio.create_task(update())
    while not updating.done():
        (hits,) = await shelf.search("local", ["lighthouse"], 30)
        assert len(hits) == 20
        assert len({hit.text.split()[-2] for hit in hits}) == 1
    await updating

    (failed,) = await upload(moot, {"log.md": b""})
    assert (failed["outcome"], failed["error"], failed["passages"]) == ("failed", "it is empty", 20)
    assert "v4" in (await shelf.search("local", ["lighthouse"], 1))[0][0].text
    await stop()
    assert await vectors_stored(moot) == [20]


async def test_the_last_change_wins_however_slow_the_others_are(moot, monkeypatch):
    fill, reached, release = Vectors.fill, asyncio.Event(), asyncio.Event()

    async def slowly(self, shelf, texts):
        await fill(self, shelf, texts)
        if "slow" in str(texts):
            reached.set()
            await release.wait()

    monkeypatch.setattr(Vectors, "fill", slowly)
    await moot.start("gateway")
    stop = await moot.start("ingest")
    first = {"a.txt": "slow a", "b.txt": "slow b", "c.txt": "slow c", "f.csv": "Ann,knows,Bob\nBob,knows,Cy"}
    slow = asyncio.create_task(upload(moot, first))
    await reached.wait()
    await upload(moot, {"a.txt": "quick a", "c.txt": "", "f.csv": "Dee,knows,Eve\nEve,knows,Flo"})
    assert (await moot.http.delete(f"/v1/sources/{(await listed(moot))['b.txt']['id']}")).status_code == 204
    release.set()
    await slow
    (hits,) = await library(moot).search("local", ["slow"], 9)
    assert {hit.text for hit in hits} == {"quick a", "slow c"}
    states = {name: source["status"] for name, source in (await listed(moot)).items()}
    assert states == {"a.txt": "ready", "c.txt": "failed", "f.csv": "ready"}
    assert "Ann" not in (await moot.http.get("/v1/sources/facts")).text
    await stop()
    assert await vectors_stored(moot) == [2]


async def test_removing_a_source_removes_its_text_from_the_disk(moot, tmp_path_factory):
    def has_it(path):
        with contextlib.suppress(FileNotFoundError):  # The servers' temporary files come and go.
            return b"xylophonic" in path.read_bytes()

    def files_with_it():
        folders = [moot.folder, *tmp_path_factory.getbasetemp().glob("chroma*")]
        files = [path for folder in folders for path in folder.rglob("*") if path.is_file()]
        return [path for path in files if has_it(path)]

    await moot.start("gateway", "ingest")
    shelf = library(moot)
    await upload(moot, {"secret.md": chapters("xylophonic once", 20), "pets.txt": DOCUMENTS["pets.txt"]})
    (secret,) = await upload(moot, {"secret.md": chapters("xylophonic twice", 16)})
    assert (await shelf.search("local", ["xylophonic"], 1))[0][0].file == "secret.md"
    assert files_with_it()
    await moot.http.delete(f"/v1/sources/{secret['id']}")
    assert not files_with_it()
    assert [hit.file for hit in (await shelf.search("local", ["xylophonic"], 5))[0]] == ["pets.txt"]
    await moot.http.delete(f"/v1/sources/{(await listed(moot))['pets.txt']['id']}")
    assert await shelf.is_empty("local")
    assert await listed(moot) == {}


async def test_a_new_embedding_model_loses_no_document(moot, embedder, monkeypatch):
    class Reversed(Embedder):
        """Of the same size, so that only Moot can keep its vectors from the old ones."""

        name = "reversed"

        async def embed(self, texts):
            return (await embedder.embed(texts))[:, ::-1].copy()

    await moot.start("gateway")
    stop = await moot.start("ingest")
    await upload(moot, DOCUMENTS)
    before = await library(moot).search("local", ["postman", "a noisy young dog"], 1)
    await stop()
    shutil.rmtree(moot.folder / "data" / "keywords")
    monkeypatch.setattr("moot.hosting.Embedder", Reversed)
    stop = await moot.start("ingest")
    shelf, catalog = library(moot, Reversed()), Catalog(moot.host.connection)
    version = await catalog.version("local")
    (at_once,) = await shelf.search("local", ["postman"], 1)
    assert at_once[0].similarity == pytest.approx(before[0][0].similarity, abs=1e-3)

    async def mended():
        return await catalog.version("local") > version

    await eventually(mended)
    (after,) = await shelf.search("local", ["a noisy young dog"], 1)
    assert (after[0].file, after[0].similarity) == (
        "pets.txt",
        pytest.approx(before[1][0].similarity, abs=1e-3),
    )
    await stop()
    assert await vectors_stored(moot) == [len(DOCUMENTS)]


async def test_owners_see_only_their_own(moot):
    moot.env["MOOT_API_KEYS"] = "ann:one,Ann:two"
    one, two = ({"Authorization": f"Bearer {key}"} for key in ("one", "two"))
    await moot.start("gateway", "ingest")
    shelf = library(moot)
    mine, _ = await upload(
        moot, {"mine.txt": "The safe is behind the clock.", "f.csv": "a,is,b\nb,is,c"}, one
    )
    assert await listed(moot, two) == {}
    assert await shelf.is_empty("Ann")
    assert await Catalog(moot.host.connection).version("Ann") == 0
    for method in ("GET", "DELETE"):
        assert (await moot.http.request(method, f"/v1/sources/{mine['id']}", headers=two)).status_code == 404
    assert (await moot.http.get("/v1/sources/facts", headers=two)).text == ""
    await upload(moot, {"mine.txt": "The safe is empty."}, two)
    found = [(await shelf.search(owner, ["safe"], 5))[0] for owner in ("ann", "Ann")]
    assert [[hit.text[12:] for hit in hits] for hits in found] == [["behind the clock."], ["empty."]]
