"""One behaviour suite for SQLite and for Bolt."""

import asyncio
import sqlite3
import subprocess
import sys

import pytest

from moot_runtime.errors import MootError, SetupError, Unreachable
from moot_runtime.graph import neo4j
from moot_runtime.graph.bolt import Bolt
from moot_runtime.graph.facts import Fact, Way, key
from moot_runtime.graph.files import json_line, read_facts
from moot_runtime.graph.opening import open_store
from moot_runtime.graph.sqlite import SqliteStore
from tests.support.ports import free_port

ADA = Fact("Ada", "reports_to", "Bo")
BO = Fact("Bo", "reports_to", "Cy", "Bo reports to Cy.", 3)
AWKWARD = ["AC/DC", "C++", 'O\'Brien "Bob"', "Søren Åberg", "$", "a}) DETACH DELETE (n", "東京", "x" * 1000]


async def held(store, owner):
    return sorted([fact async for fact in store.export(owner)])


async def test_facts_come_back_with_their_source_passage_and_page(store, owner):
    assert await store.relations(owner) == []
    assert await store.replace(owner, "org.csv", [ADA, BO, ADA]) == 2
    assert await store.replace(owner, "org.csv", [ADA, BO]) == 2
    assert await held(store, owner) == [ADA._replace(source="org.csv"), BO._replace(source="org.csv")]
    assert await store.relations(owner) == ["reports_to"]
    exported = "".join(map(json_line, await held(store, owner)))
    assert read_facts(exported.encode(), "facts.jsonl") == [ADA, BO]


async def test_a_relation_is_followed_in_either_direction(store, owner):
    await store.replace(owner, "org.csv", [ADA, BO, Fact("Bo", "based_in", "Oslo")])
    up = Way("reports_to", True)
    assert await store.ways(owner, ["Bo"]) == {up, up.back, Way("based_in", True)}
    assert await store.ways(owner, ["Ada", "Cy", "Nobody"]) == {up, up.back}
    [above], [below] = await store.follow(owner, ["Bo"], up, 9), await store.follow(owner, ["Bo"], up.back, 9)
    assert (above.start, above.end.name, above.fact.page) == ("Bo", "Cy", 3)
    assert (below.start, below.end.name, below.fact[:3]) == ("Bo", "Ada", ADA[:3])
    assert len(await store.follow(owner, ["Ada", "Bo"], up, 1)) == 1


async def test_a_fact_of_two_sources_outlives_one_and_a_name_goes_with_its_last_fact(store, owner):
    await store.replace(owner, "a", [ADA, BO])
    await store.replace(owner, "b", [ADA])
    await store.remove(owner, "a")
    await store.remove(owner, "never added")
    assert await held(store, owner) == [ADA._replace(source="b")]
    assert [entity.name for entity in await store.named(owner, ["ada", "cy"])] == ["Ada"]
    await store.replace(owner, "b", [Fact("Di", "knows", "Ed")])
    assert (await store.named(owner, ["ada"]), await store.relations(owner)) == ([], ["knows"])


async def test_owners_see_nothing_of_each_other(store, owner):
    other = f"{owner}-2"
    await store.replace(owner, "org.csv", [ADA])
    assert await store.named(other, ["ada"]) == await store.relations(other) == await held(store, other) == []
    assert not await store.ways(other, ["Ada"])
    assert not await store.follow(other, ["Ada"], Way("reports_to", True), 9)
    await store.remove(other, "org.csv")
    assert len(await held(store, owner)) == 1


async def test_any_name_is_stored_and_found(store, owner):
    await store.replace(owner, "it's `odd`.csv", [Fact(name, name, "Hub") for name in AWKWARD])
    assert {e.name for e in await store.named(owner, [key(name) for name in AWKWARD])} == set(AWKWARD)
    for name in AWKWARD:
        [link] = await store.follow(owner, [name], Way(name, True), 9)
        assert link.fact == Fact(name, name, "Hub", source="it's `odd`.csv")


async def test_a_load_that_breaks_midway_changes_nothing(store, owner, monkeypatch):
    monkeypatch.setattr(neo4j, "BATCH", 2)
    await store.replace(owner, "org.csv", [ADA])
    unstorable = BO._replace(subject="Z", page=2**80)
    with pytest.raises(OverflowError):
        await store.replace(owner, "org.csv", [BO, Fact("Di", "knows", "Ed"), unstorable])
    assert await held(store, owner) == [ADA._replace(source="org.csv")]
    assert not await store.ways(owner, ["Di"])
    await store.replace(owner, "org.csv", [BO])
    assert not await store.named(owner, ["di", "ada"])


async def test_of_rival_loads_one_stands_whole(store, settings, owner, monkeypatch):
    monkeypatch.setattr(neo4j, "BATCH", 4)
    rival = open_store(settings)
    loads = [[Fact(f"{side}{n}", "near", "Hub") for n in range(10)] for side in "ab"]
    await store.replace(owner, "f", [ADA])
    await asyncio.gather(store.replace(owner, "f", loads[0]), rival.replace(owner, "f", loads[1]))
    await rival.aclose()
    assert [fact._replace(source="") for fact in await held(store, owner)] in loads


async def test_a_newer_format_is_refused(settings, owner):
    store = open_store(settings)
    await store.replace(owner, "org.csv", [ADA])
    await store.aclose()
    if settings.neo4j_url:
        bolt = Bolt(settings.neo4j_url.get_secret_value(), "URL", 60)
        await bolt.write("MATCH (s:MootSource {owner: $owner}) SET s.version = 2", owner=owner)
        await bolt.aclose()
    else:
        sqlite3.connect(settings.data_dir / "graph.sqlite").execute("PRAGMA user_version = 2")
    for attempt in (store.relations(owner), store.remove(owner, "org.csv")):
        with pytest.raises(SetupError, match="newer Moot"):
            await attempt
    await store.aclose()


async def test_processes_share_a_new_file_and_one_that_is_killed_loses_nothing(tmp_path):
    script = """if True:
        import asyncio, os, pathlib, sys
        from moot_runtime.graph.facts import Fact
        from moot_runtime.graph.sqlite import SqliteStore

        class Fatal:
            def __conform__(self, protocol):
                os._exit(9)

        store = SqliteStore(pathlib.Path(sys.argv[1]))
        asyncio.run(store.replace("me", sys.argv[2], [Fact("a", "near", "b")]))
        later = [Fact("c", "near", "d"), Fact("e", "near", "f", Fatal())]
        asyncio.run(store.replace("me", sys.argv[2], later))
    """
    path = tmp_path / "graph.sqlite"
    writers = [subprocess.Popen([sys.executable, "-c", script, path, name]) for name in "xy"]
    assert [writer.wait() for writer in writers] == [9, 9]
    assert await held(SqliteStore(path), "me") == [Fact("a", "near", "b", source=name) for name in "xy"]


async def test_asking_an_empty_store_creates_no_file(tmp_path):
    assert await SqliteStore(tmp_path / "graph.sqlite").relations("me") == []
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("url", "kind", "says"),
    [
        ("bolt://neo4j:hunter2@127.0.0.1:{port}", Unreachable, "cannot be reached"),
        ("neo4j://neo4j:hunter2@127.0.0.1:{port}", Unreachable, "cannot be reached"),
        ("http://neo4j:hunter2@127.0.0.1:{port}", SetupError, "must look like"),
        ("bolt://neo4j:hunter2/x@127.0.0.1:{port}", SetupError, "percent-encoded"),
    ],
)
async def test_errors_name_the_setting_and_not_the_password(url, kind, says, caplog):
    bolt = Bolt(url.format(port=free_port()), "MOOT_NEO4J_URL", 5)
    with pytest.raises(kind, match=says) as raised:
        await bolt.read("RETURN 1")
    await bolt.aclose()
    assert "MOOT_NEO4J_URL" in str(raised.value)
    assert "hunter2" not in str(raised.value) + caplog.text


async def test_a_wrong_password_is_named(bolt_url):
    bolt = Bolt(bolt_url.replace("@", "wrong@"), "MOOT_NEO4J_URL", 60)
    with pytest.raises(MootError, match="user name or password"):
        await bolt.read("RETURN 1")
    await bolt.aclose()
