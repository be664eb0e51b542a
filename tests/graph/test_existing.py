"""A database with labels and relationship types of its own."""

import pytest

from moot_runtime.errors import SetupError
from moot_runtime.graph.bolt import Bolt
from moot_runtime.graph.existing import ExistingNeo4j
from moot_runtime.graph.facts import Fact, Way
from moot_runtime.graph.neo4j import Neo4jStore
from moot_runtime.settings.graph import ExistingGraph
from tests.support.deployment import eventually

THEIRS = """CREATE (z:TestEngineer {fullName: 'Zoë Quill', test: $test})
    -[:WORKS_AT]->(c:TestFirm {title: 'Norsk/Hydra', test: $test})
    -[:BASED_IN]->(:TestCity {title: 'Tromsø', test: $test}),
    (z)-[:PAID]->(:TestSalary {title: 'secret sum', test: $test})"""
TABLE = {
    "url_env": "THEIR_URL",
    "owners": ["ana"],
    "name_properties": ["fullName", "title", "name"],
    "labels": ["TestEngineer", "TestFirm", "TestCity", "MootEntity"],
}


@pytest.fixture
async def theirs(bolt_url, owner):
    bolt = Bolt(bolt_url, "THEIR_URL", 60)
    await bolt.write(THEIRS, test=owner)
    yield bolt
    await bolt.write("MATCH (n {test: $test}) DETACH DELETE n", test=owner)
    await bolt.aclose()


def opened(bolt, **changes):
    return ExistingNeo4j(bolt, ExistingGraph(**TABLE | changes), 60)


async def test_it_is_walked_by_its_own_names_and_types(theirs):
    graph, works = opened(theirs), Way("WORKS_AT", True)
    assert {"WORKS_AT", "BASED_IN"} <= set(await graph.relations("ana"))
    [zoe] = await graph.named("ana", ["zoequill", "secretsum"])
    assert (zoe.name, zoe.kinds) == ("Zoë Quill", ("TestEngineer",))
    assert await graph.ways("ana", [zoe.id]) == {works}
    assert await graph.follow("ana", [zoe.id], Way("PAID", True), 9) == []
    [out] = await graph.follow("ana", [zoe.id], works, 9)
    assert await graph.ways("ana", [out.end.id]) == {works.back, Way("BASED_IN", True)}
    [back] = await graph.follow("ana", [out.end.id], works.back, 9)
    assert back.end == zoe
    assert out.fact == back.fact == Fact("Zoë Quill", "WORKS_AT", "Norsk/Hydra", source="Neo4j")


async def test_only_the_named_owners_read_it(theirs):
    graph = opened(theirs)
    [zoe] = await graph.named("ana", ["zoequill"])
    assert await graph.relations("ben") == await graph.named("ben", ["zoequill"]) == []
    assert not await graph.ways("ben", [zoe.id])
    assert not await graph.follow("ben", [zoe.id], Way("WORKS_AT", True), 9)


async def test_moots_own_facts_in_the_same_database_stay_hidden(theirs, owner):
    store = Neo4jStore(theirs)
    await store.replace(owner, "private.csv", [Fact("Kestrel", "acquires", "Osprey")])
    assert await opened(theirs).named("ana", ["kestrel"]) == []
    await store.remove(owner, "private.csv")


async def test_a_renamed_node_is_noticed(theirs, owner):
    graph = opened(theirs, refresh=0.01)
    assert await graph.named("ana", ["tromso"])
    await theirs.write("MATCH (n:TestCity {test: $test}) SET n.title = 'Bodø'", test=owner)
    assert not await graph.named("ana", ["tromso"])
    await eventually(lambda: graph.named("ana", ["bodo"]))
    await graph.aclose()


async def test_a_wrong_name_property_is_named(theirs):
    with pytest.raises(SetupError, match="name_properties"):
        await opened(theirs, name_properties=["nome"]).named("ana", ["tromso"])
