"""`moot ingest` and `moot sources`, and the services in processes of their own."""

import asyncio
import json
import os

from moot_gateway.intake import Intake
from moot_runtime.log import topology
from tests.support.deployment import eventually
from tests.support.library import library, listed, upload


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


async def test_a_folder_is_ingested_again_and_again(moot, monkeypatch):
    moot.config["sources"] = {"upload_bytes": 5000}
    await moot.start("gateway", "ingest")
    moot.env["MOOT_URL"] = moot.url
    docs = moot.folder / "one" / "docs"
    write(docs, {"a.txt": "Apples.", 'in/"b" 100%.md': "Beans.", os.fsdecode(b"caf\xe9.txt"): "Coffee."})
    write(docs, {".git/c.txt": "x", "~$d.docx": "x", "e.png": "x", "empty.txt": "", "big.txt": "x " * 3000})
    write(moot.folder, {"two/docs/a.txt": "Apricots."})
    (docs / "loop").symlink_to(docs)

    status, out, err = await moot.command("ingest", "one/docs", "missing")
    assert (status, out) == (
        1,
        "3 added, 3 failed (passages: 3).\nSkipped: 2 hidden, 1 linked folders, 1 unsupported (.png).\n",
    )
    assert [line.split(": ")[1] for line in err.splitlines()] == ["missing", "docs/big.txt", "docs/empty.txt"]

    add, sent = Intake.add, []
    monkeypatch.setattr(
        Intake, "add", lambda self, files, **how: sent.extend(files) or add(self, files, **how)
    )
    for name in ("empty.txt", "big.txt", 'in/"b" 100%.md'):
        (docs / name).unlink()
    write(docs, {"a.txt": "Apples and pears."})
    status, out, _ = await moot.command("ingest", "two/../one/docs/loop", "two/docs", "one/docs/a.txt")
    assert (status, out.splitlines()[0]) == (0, "1 added, 1 updated, 1 unchanged (passages: 2).")
    assert "still searched: 2" in out
    assert [file.name for file in sent] == ["docs/a.txt", "two/docs/a.txt"]

    assert "2 unchanged, 2 removed" in (await moot.command("ingest", "--prune", str(docs)))[1]
    _, out, _ = await moot.command("sources")
    assert [line.split()[-1] for line in out.splitlines()] == [
        "docs/a.txt",
        "docs/caf\ufffd.txt",
        "two/docs/a.txt",
    ]
    status, _, err = await moot.command("sources", "--remove", "docs/a.txt", "on")
    assert (status, "no source 'on'" in err, len(await listed(moot))) == (1, True, 3)
    assert (await moot.command("sources", "--remove", "one"))[:2] == (0, "2 removed.\n")
    assert list(await listed(moot)) == ["two/docs/a.txt"]


async def test_loading_facts_needs_no_server_no_model_and_no_chroma(moot):
    moot.config = {"models": {"default": {"name": "local/./missing.gguf"}}}
    write(moot.folder, {"people.tsv": "subject\trelation\tobject\nAnn\tknows\tBob\n"})
    status, out, _ = await moot.command("ingest", "people.tsv", PYTHONPROFILEIMPORTTIME="1")
    assert (status, out) == (0, "1 added (facts: 1).\n")
    imported = (moot.folder / "data" / "server.log").read_text()
    assert "moot_services.ingest.applying" in imported
    assert "chromadb" not in imported
    assert json.loads((await moot.command("sources", "--export-facts"))[1])["object"] == "Bob"


async def test_a_table_in_a_folder_is_searched_by_row_and_facts_stay_facts(moot):
    await moot.start("gateway", "ingest")
    moot.env["MOOT_URL"] = moot.url
    prices = "Item;Price;Shelf\nHinge;4,50;A1\nPadlock;12,00;B7\n"
    write(moot.folder / "office", {"prices.csv": prices, "org.csv": "Ann,reports_to,Bo\n"})
    write(moot.folder / "office", {"budget.xlsx": "x"})
    skips = "Skipped: 1 unsupported (.xlsx). To add a spreadsheet, save it as CSV.\n"
    assert await moot.command("ingest", "office") == (0, f"2 added (passages: 2, facts: 1).\n{skips}", "")
    assert "Did you mean 'office/org.csv'?" in (await moot.command("sources", "--remove", "org.csv"))[2]
    hit = (await library(moot).search("local", ["What does a padlock cost?"], 1))[0][0]
    assert (hit.file, hit.text) == ("office/prices.csv", "Item: Padlock | Price: 12,00 | Shelf: B7")

    write(moot.folder / "office", {"org.csv": "Name,Manager\nAnn,Bo\n"})
    await moot.command("ingest", "office")
    assert [source["kind"] for source in (await listed(moot)).values()] == ["document"] * 2
    assert not (await moot.http.get("/v1/sources/facts")).text


async def test_the_list_names_a_failed_file_once(moot):
    await moot.start("gateway", "ingest")
    moot.env["MOOT_URL"] = moot.url
    (moot.folder / "prices.csv").write_text("item,price\nnail,0,05\n")
    await moot.command("ingest", "prices.csv")
    _, out, _ = await moot.command("sources")
    assert ("prices.csv  (line 2" in out, out.count("prices.csv")) == (True, 1)


async def test_replicas_share_nothing_on_disk_and_a_killed_one_loses_nothing(moot, chroma_server):
    moot.env["MOOT_CHROMA_URL"] = chroma_server.url
    moot.config["delivery"]["ack_wait"] = 1
    await moot.start("gateway")
    first = await moot.spawn("service", "ingest", MOOT_DATA_DIR=str(moot.folder / "first"))
    await upload(moot, {f"{n}.txt": f"Crate {n} holds old rope." for n in range(20)})

    async def texts():
        return (await moot.host.connection.jetstream().stream_info(topology.TEXTS)).state.messages

    async def under_way():
        return await texts() > before

    before = await texts()
    with chroma_server.hung():  # Its jobs get as far as their vectors.
        await upload(moot, {f"{n}.txt": f"Crate {n} holds new sails." for n in range(200)}, wait=False)
        await eventually(under_way)
        first.kill()
        await first.wait()
    assert "pending" in {source["status"] for source in (await listed(moot)).values()}
    second = await moot.spawn("service", "ingest", MOOT_DATA_DIR=str(moot.folder / "second"))

    async def done():
        await asyncio.sleep(0.2)
        return {source["status"] for source in (await listed(moot)).values()} == {"ready"}

    await eventually(done, 90)
    second.kill()
    found = await library(moot).search("local", [f"crate {n} rope" for n in range(0, 200, 7)], 1)
    assert [hits[0].text for hits in found] == [f"Crate {n} holds new sails." for n in range(0, 200, 7)]


async def test_with_chroma_on_disk_a_second_replica_stands_by(moot):
    await moot.start("gateway")
    first = await moot.spawn("service", "ingest")
    await moot.start("ingest")
    assert (await upload(moot, {"a.txt": "Apples."}))[0]["outcome"] == "added"
    assert (await library(moot).search("local", ["fruit"], 1))[0][0].file == "a.txt"
    first.kill()
    await first.wait()
    assert (await upload(moot, {"b.txt": "A blue car."}))[0]["outcome"] == "added"
    found = await library(moot).search("local", ["fruit", "vehicle"], 1)
    assert [hits[0].file for hits in found] == ["a.txt", "b.txt"]
