"""The graph branch through the gateway."""

import json

import pytest

from moot_runtime.graph.bolt import Bolt
from moot_runtime.text.markup import is_active
from tests.support.deployment import chunks, text_of
from tests.support.library import upload
from tests.support.model_server import Say
from tests.support.ports import free_port

FACTS = """subject,relation,object
checkout,depends_on,payments
checkout,depends_on,ledger
payments,owned_by,Commerce
ledger,owned_by,Finance
checkout,written_in,Go
checkout,tier,gold
checkout,owned_by,Commerce
"""
AWKWARD = ["TCP/IP", "C++", "C", "C#", 'The "Big" One', "O'Brien's", "Zoë Café", "a'}) DETACH DELETE (n) //"]


async def started(moot, facts=FACTS, name="facts.csv", headers=None):
    await moot.start(plus=["graph", "ingest"])
    await upload(moot, {name: facts}, headers)


async def test_an_answer_cites_its_path_and_needs_no_model(moot, model):
    await started(moot)
    state = await moot.ask("Who owns what checkout depends on?")
    assert state["final_answer"] == (
        "- **Commerce** [1][2]\n- **Finance** [3][4]\n\n"
        "Followed in the graph: checkout → *depends on* → *owned by*.\n\nSources:\n"
        "- [1] checkout depends on payments (`facts.csv`)\n- [2] payments owned by Commerce (`facts.csv`)\n"
        "- [3] checkout depends on ledger (`facts.csv`)\n- [4] ledger owned by Finance (`facts.csv`)"
    )
    result = state["graph_result"]
    assert (result["answers"], result["exact"], state["confidence"]) == (["Commerce", "Finance"], True, 1)
    assert result["paths"][1] == [
        {"subject": "checkout", "relation": "depends_on", "object": "ledger", "source": "facts.csv"},
        {"subject": "ledger", "relation": "owned_by", "object": "Finance", "source": "facts.csv"},
    ]
    assert [(source["kind"], source["cited"]) for source in state["sources"]] == [("fact", True)] * 4

    async with moot.chat_stream(state["query"]) as response:
        assert text_of([event async for event in chunks(response)]) == state["final_answer"]

    turns = [("user", state["query"]), ("assistant", state["final_answer"]), ("user", "What do they own?")]
    after = await moot.ask(messages=[{"role": role, "content": content} for role, content in turns])
    assert after["graph_result"]["answers"] == ["checkout", "ledger", "payments"]
    assert not model.calls

    for question, exact in (("Who owns ledger?", True), ("Who is responsible for ledger?", False)):
        deep = await moot.ask(question, mode="deep")
        assert deep["final_answer"].startswith("**Finance** [1]") and deep["graph_result"]["exact"] == exact
    assert model.of("expert") and not model.of("merger")


@pytest.mark.parametrize("store", ["sqlite", "bolt"])
async def test_names_with_slashes_plus_signs_quotes_or_accents_are_found(moot, request, owner, store):
    moot.env["MOOT_API_KEYS"] = f"{owner}:a-long-enough-secret,other:another-long-secret"
    moot.config["graph"] = {"timeout": 60}
    if store == "bolt":
        moot.env["MOOT_NEO4J_URL"] = request.getfixturevalue("bolt_url")
    moot.http.headers["Authorization"] = "Bearer a-long-enough-secret"
    lines = [json.dumps([name, "maintained_by", f"Team {n}"]) for n, name in enumerate(AWKWARD)]
    await started(moot, "\n".join(lines), "facts.jsonl")
    for n, name in [*enumerate(AWKWARD), (0, "tcp ip"), (5, "O’Brien’s"), (6, "ZOE CAFE")]:
        assert (await moot.ask(f"Who maintains {name}?"))["graph_result"]["answers"] == [f"Team {n}"], name
    assert (await moot.ask("What does Team 4 maintain?"))["graph_result"]["answers"] == [AWKWARD[4]]
    stranger = await moot.ask("Who maintains C++?", {"Authorization": "Bearer another-long-secret"})
    assert stranger["graph_result"] is None


async def test_other_questions_go_to_the_experts_and_teach_the_graph_nothing(moot, model):
    await started(moot)
    before = (await moot.http.get("/v1/sources/facts")).text
    for question in (
        "What is a ledger?",
        "What does checkout not depend on?",
        "Write a poem about payments.",
    ):
        state = await moot.ask(question)
        assert (state["graph_result"], state["final_answer"]) == (None, "A scripted answer.")
    assert not model.of("pointer")
    assert (await moot.http.get("/v1/sources/facts")).text == before


async def test_a_name_that_the_world_uses_too_is_not_exact_and_is_told_apart(moot, model):
    rows = [
        f"{name},{relation},{value}"
        for name in ("Windows", "New York", "Zorvath", "R-7")
        for relation, value in (("release_year", 1980), ("directed_by", "Ida Quill"), ("genre", "<b>Drama"))
    ]
    await started(moot, "\n".join(["subject,relation,object", *rows, "Ida Quill,born_in,Orm"]))
    state = await moot.ask("When was Windows released?")
    assert state["final_answer"].startswith(
        "**1980** [1]\n\nThis is about “Windows” in your own facts, and nothing else of that name. "
        "They also say: Windows directed by Ida Quill; Windows genre "
    )
    assert (state["critique"]["verdict"], state["confidence"]) == ("unchecked", 0.9)
    assert not is_active(state["final_answer"])
    for question, exact in {
        "Who directed Windows?": False,
        "who directed windows": False,
        "Who directed New York?": False,
        "Who directed Zorvath?": True,
        "Who directed R-7?": True,
        "Did Ida Quill direct Windows?": True,
        "Where was the director of Windows born?": True,
    }.items():
        result = (await moot.ask(question))["graph_result"]
        assert (result["exact"], "in your own facts" not in result["text"]) == (exact, exact), question
    assert not model.calls


async def test_the_model_points_at_a_path_or_the_experts_answer(moot, model):
    await started(moot)
    question = "What is the importance of checkout?"
    model.script["pointer"] = '```json\n{"field": "tier"}\n```'
    state = await moot.ask(question)
    assert state["final_answer"].startswith("**gold** [1]")
    assert "“importance” was taken to mean *tier*." in state["final_answer"]
    assert (state["graph_result"]["read_by"], state["confidence"], model.roles) == ("model", 0.7, ["pointer"])
    for reply in ('{"field": "none"}', '{"field": "platinum"}', Say('{"field": "tier"}', logprob=-0.5)):
        model.script["pointer"] = reply
        state = await moot.ask(question)
        assert (state["status"], state["final_answer"]) == ("completed", "A scripted answer.")
        assert state["graph_result"]["status"] == "declined"


async def test_what_was_left_aside_or_cut_is_said_and_names_stay_text(moot):
    moot.config["graph"] = {"most_answers": 2}
    names = ["<img src=x>", "[a](http://example.com) [9]", "zlib"]
    await started(moot, "\n".join(json.dumps([name, "depends_on", "libc"]) for name in names), "a.jsonl")
    state = await moot.ask("Which daemons depend on libc?")
    answer, result = state["final_answer"], state["graph_result"]
    assert answer.startswith("The graph does not record “daemons”")
    assert "The list is cut: it shows 2 of 3." in answer and not is_active(answer)
    assert (result["answers"], result["count"], result["truncated"]) == (names[:2], 3, True)
    assert (result["exact"], state["confidence"]) == (False, 0.5)


async def test_with_the_database_down_others_answer_and_the_run_says_what_was_missing(moot):
    moot.env["MOOT_NEO4J_URL"] = f"bolt://neo4j:hunter2-hunter2@127.0.0.1:{free_port()}"
    await moot.start(plus=["graph"])
    state = await moot.ask("Who owns ledger?")
    assert (state["status"], state["missing"]) == ("partial", ["graph"])
    assert state["final_answer"] == (
        "A scripted answer.\n\n[Missing: graph (Neo4j cannot be reached at MOOT_NEO4J_URL).]"
    )
    assert "hunter2" not in json.dumps(state)


async def test_an_existing_database_answers_beside_moots_own(moot, bolt_url, owner, monkeypatch):
    monkeypatch.setenv("THEIR_URL", bolt_url)
    existing = {"url_env": "THEIR_URL", "owners": ["local"], "labels": ["TestPump", "TestValve", "TestTank"]}
    moot.config["graph"] = {"timeout": 60, "existing": existing}
    bolt = Bolt(bolt_url, "THEIR_URL", 60)
    await bolt.write(
        """CREATE (:TestValve {name: 'V-1', test: $test})<-[:FEEDS]-(:TestPump {name: 'P-7', test: $test})
        -[:FEEDS]->(:TestTank {name: 'T-2', test: $test})""",
        test=owner,
    )
    try:
        await started(moot)
        assert (await moot.ask("What does P-7 feed?"))["graph_result"]["answers"] == ["T-2", "V-1"]
        assert (await moot.ask("Which valves does P-7 feed?"))["graph_result"]["answers"] == ["V-1"]
        assert (await moot.ask("Who owns ledger?"))["graph_result"]["answers"] == ["Finance"]
    finally:
        await bolt.write("MATCH (n {test: $test}) DETACH DELETE n", test=owner)
        await bolt.aclose()
