"""`/v1/sources`."""

import asyncio
import json
import threading

from moot_contracts.sources import UPLOADS
from moot_runtime.graph.opening import open_store
from moot_runtime.graph.sqlite import SqliteStore
from moot_runtime.log import topology
from moot_runtime.sources import jobs
from moot_runtime.sources.blobs import Blobs
from tests.support.chroma import ChromaServer
from tests.support.deployment import eventually
from tests.support.library import library, listed, upload
from tests.support.model_server import Say

FACTS = "subject,relation,object\nAnn,knows,Bob\nBob,knows,Zoë\nAnn,knows,Bob\n"


def outcomes(sources):
    return [source["outcome"] for source in sources]


async def graph(moot):
    store = open_store(moot.settings())
    try:
        return {(*fact[:3], fact.source) async for fact in store.export("local")}
    finally:
        await store.aclose()


async def settled(moot):
    async def nothing_is_queued():
        return not (await moot.host.connection.jetstream().stream_info(topology.JOBS)).state.messages

    await eventually(nothing_is_queued)


async def test_each_file_has_its_own_outcome_and_the_list_is_paged(moot):
    await moot.start("gateway", "ingest")
    files = {"a.txt": "Apples.", "bad.pdf": "junk", "b.MD": "Beans.", "c.exe": "MZ", "blank.txt": " \n"}
    first = await upload(moot, files)
    assert outcomes(first) == ["added", "failed", "added", "failed", "failed"]
    assert "corrupt" in first[1]["error"]
    assert ".pdf" in first[3]["error"]
    assert outcomes(await upload(moot, {"a.txt": "Apples.", "b.MD": "Peas."})) == ["unchanged", "updated"]

    secret = moot.folder / "secret.txt"
    secret.write_text("A path is only a name.")
    await moot.http.post("/v1/sources", json={"name": str(secret), "text": "Sent."})
    await moot.http.post("/v1/sources", json={"name": "a *.> note", "text": "Noted."})
    assert [hits[0].text for hits in await library(moot).search("local", ["secret", "note"], 1)] == [
        "Sent.",
        "Noted.",
    ]

    names, after = [], 0
    while after is not None:
        page = (await moot.http.get("/v1/sources", params={"limit": 2, "after": after})).json()
        names, after = names + [source["name"] for source in page["data"]], page["next"]
    assert sorted(names) == sorted(["a.txt", "bad.pdf", "b.MD", "blank.txt", str(secret), "a *.> note"])
    source = (await moot.http.get(f"/v1/sources/{first[0]['id']}")).json()
    assert (source["status"], source["kind"], source["passages"], source["bytes"]) == (
        "ready",
        "document",
        1,
        7,
    )
    assert (await moot.http.delete(f"/v1/sources/{first[1]['id']}")).status_code == 204
    assert (await moot.http.get(f"/v1/sources/{first[1]['id']}")).status_code == 404
    assert "multipart/form-data" in (await moot.http.get("/openapi.json")).text


async def test_bad_requests_and_limits_are_named(moot):
    moot.config |= {"limits": {"request_bytes": 2000}, "sources": {"upload_bytes": 9000, "max_bytes": 5000}}
    await moot.start("gateway")
    file = ("file", ("a.txt", "A."))
    broken = {"Content-Type": "multipart/form-data; boundary=x"}

    async def unmeasured():
        yield b'--x\r\nContent-Disposition: form-data; name="file"; filename="a.txt"\r\n\r\n' + b"x" * 9001

    for request, status, said in [
        ({"content": "hello"}, 400, "curl -F"),
        ({"content": "hello", "headers": broken}, 400, "multipart"),
        ({"files": [("document", file[1])]}, 400, 'called "file"'),
        ({"files": [file, file]}, 400, "2 files are called 'a.txt'"),
        ({"files": [file], "data": {"name": ["a.txt", "b.txt"]}}, 400, "once for each file"),
        ({"files": [file], "data": {"fact": "true"}}, 400, "fact"),
        ({"json": {"name": "a.txt", "path": "a.txt"}}, 400, "path"),
        ({"json": {"name": "a\nb", "text": "A."}}, 400, "control characters"),
        ({"json": {"name": "a", "text": "x" * 2001}}, 413, "limits.request_bytes"),
        ({"files": {"file": ("a.txt", "x" * 9001)}}, 413, "sources.upload_bytes"),
        ({"content": unmeasured(), "headers": broken}, 413, "sources.upload_bytes"),
        ({"files": {"file": ("a.txt", "x" * 6000)}}, 507, "sources.max_bytes"),
    ]:
        response = await moot.http.post("/v1/sources", **request)
        assert (response.status_code, said in response.json()["error"]["message"]) == (status, True), (
            response.text
        )
    js = moot.host.connection.jetstream()
    await js.update_stream(
        (await js.stream_info(topology.UPLOADS)).config.evolve(max_bytes=1000, discard="new")
    )
    response = await moot.http.post("/v1/sources", files={"file": ("a.txt", "x" * 3000)})
    assert (response.status_code, response.json()["error"]["code"]) == (507, "store_full")
    assert await listed(moot) == {}


async def test_a_name_is_not_taken_from_another_file_even_in_a_race(moot):
    await moot.start("gateway", "ingest")
    bodies = [{"name": "a.txt", "origin": origin, "text": origin} for origin in ("here", "there")]
    replies = await asyncio.gather(*(moot.http.post("/v1/sources", json=body) for body in bodies))
    winner, loser = sorted((reply.json()["data"][0] for reply in replies), key=lambda each: each["outcome"])
    assert outcomes([winner, loser]) == ["added", "failed"]
    assert f"belongs to {winner['origin']}" in loser["error"]
    assert outcomes(await upload(moot, {"a.txt": "From nowhere."})) == ["failed"]
    assert [hit.text for hit in (await library(moot).search("local", ["a"], 5))[0]] == [winner["origin"]]


async def test_facts_are_loaded_replaced_exported_and_removed(moot):
    await moot.start("gateway", "ingest")
    (source,) = await upload(moot, {"people.csv": FACTS})
    assert (source["kind"], source["facts"]) == ("facts", 2)
    assert await graph(moot) == {("Ann", "knows", "Bob", "people.csv"), ("Bob", "knows", "Zoë", "people.csv")}
    assert await library(moot).is_empty("local")
    exported = (await moot.http.get("/v1/sources/facts")).content
    assert outcomes(await upload(moot, {"people.csv": FACTS + "Cy,,Dee\n"})) == ["failed"]
    assert len(await graph(moot)) == 2

    many = "".join(f"thing {n}\tfollows\tthing {n - 1}\n" for n in range(7000))  # several chunks
    await upload(moot, {"people.csv": "subject\trelation\tobject\n" + many})
    assert len(await graph(moot)) == len((await moot.http.get("/v1/sources/facts")).text.splitlines()) == 7000
    await moot.http.delete(f"/v1/sources/{source['id']}")
    await upload(moot, {"back.jsonl": exported})
    assert await graph(moot) == {("Ann", "knows", "Bob", "back.jsonl"), ("Bob", "knows", "Zoë", "back.jsonl")}


async def test_a_late_write_to_the_graph_is_undone(moot, monkeypatch):
    replace, reached, release = SqliteStore.replace, asyncio.Event(), asyncio.Event()

    async def late(*arguments):
        reached.set()
        await release.wait()
        return await replace(*arguments)

    monkeypatch.setattr(SqliteStore, "replace", late)
    await moot.start("gateway", "ingest")
    (source,) = await upload(moot, {"people.csv": FACTS}, wait=False)
    await reached.wait()
    assert (await moot.http.delete(f"/v1/sources/{source['id']}")).status_code == 204
    release.set()
    await settled(moot)
    assert (await graph(moot), await listed(moot)) == (set(), {})


async def test_the_model_is_asked_for_facts_once_and_only_on_request(moot, model):
    fact = {"subject": "Kestrel", "relation": "depends on", "object": "Osprey"}
    beaten = threading.Event()

    async def hear(reply):
        if reply.data == b"+WPI":
            beaten.set()

    # The model outlasts a heartbeat. If that came late or never, the job would be delivered again.
    model.script["expert"] = Say(json.dumps({"facts": [fact]}), stall_after=0, resume=beaten)
    moot.config["delivery"]["ack_wait"] = 6
    await moot.start("gateway", "ingest")
    await moot.host.connection.subscribe(f"$JS.ACK.{topology.JOBS}.ingest_slow.>", cb=hear)
    files = {"notes.txt": "Kestrel depends on Osprey."}
    assert ((await upload(moot, files))[0]["facts"], model.calls) == (0, [])
    assert (await upload(moot, files, facts=True))[0]["facts"] == 1
    assert outcomes(await upload(moot, files, facts=True) + await upload(moot, files)) == ["unchanged"] * 2
    assert len(model.calls) == 1
    assert (await moot.http.get("/v1/sources/facts")).json()["passage"] == files["notes.txt"]
    await upload(moot, {"notes.txt": "Kestrel was retired."})
    assert await graph(moot) == set()


async def test_changes_wait_for_a_service_and_for_chroma(moot, tmp_path):
    moot.config["delivery"]["ack_wait"] = 0.9
    chroma = ChromaServer(tmp_path / "chroma")
    moot.env["MOOT_CHROMA_URL"] = chroma.url
    await moot.start("gateway")
    response = await moot.http.post("/v1/sources", json={"name": "a", "text": "Apples."})
    assert (response.status_code, outcomes(response.json()["data"])) == (202, ["pending"])
    assert "no ingest service" in response.json()["data"][0]["error"]
    await moot.start("ingest")
    (source,) = await upload(moot, {"b.txt": "Beans."})
    assert (source["outcome"], source["error"][:9]) == ("pending", "Chroma at")
    with chroma:
        await settled(moot)
        assert {(source["status"], source["error"]) for source in (await listed(moot)).values()} == {
            ("ready", None)
        }
        assert len((await library(moot).search("local", ["food"], 5))[0]) == 2


async def test_what_a_crash_leaves_of_an_upload_is_replaced_or_swept(moot, monkeypatch):
    await moot.start("gateway")
    js, blobs = moot.host.connection.jetstream(), Blobs(moot.host.connection, topology.UPLOADS, UPLOADS)
    data = bytes(range(256)) * 4096
    await blobs.put("local.1", data)
    await js.purge_stream(topology.UPLOADS, subject=f"{UPLOADS}.local.1.2")
    assert await blobs.get("local.1") is None
    await blobs.put("local.1", data[::-1])
    await jobs.Jobs(moot.host.connection).erase_orphans()
    assert await blobs.get("local.1") == data[::-1]
    monkeypatch.setattr(jobs, "_ORPHANED_AFTER", 0)
    await jobs.Jobs(moot.host.connection).erase_orphans()
    assert (await js.stream_info(topology.UPLOADS)).state.messages == 0
