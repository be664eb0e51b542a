"""Questions that name an entity, and whose words code cannot read."""

import pytest

from tests.support.branches import offered
from tests.support.library import upload
from tests.support.model_server import Say

FACTS = """subject,relation,object
Quorvex Mill,powered_by,Tarn Weir
Quorvex Mill,owned_by,Heslop Trust
Tarn Weir,built_by,Orlo Kemp
Ash,owned_by,Nobody
"""
QUESTION = "How does Quorvex Mill obtain its power?"


@pytest.fixture(autouse=True)
async def started(moot, model):
    model.script |= {"expert": "A wild guess.", "merger": "Tarn Weir.", "pointer": '{"field": "none"}'}
    await moot.start(plus=["graph", "ingest"])
    await upload(moot, {"facts.csv": FACTS})


async def test_the_path_that_fits_best_is_the_answer_if_the_model_agrees(moot, model):
    state = await moot.ask(QUESTION)
    assert state["final_answer"].startswith(
        "Not every word was understood. This is what fits best in your facts:\n\n**Tarn Weir** [1]\n\n"
        "Followed in the graph: Quorvex Mill → *powered by*."
    )
    result = state["graph_result"]
    assert (result["answers"], result["read_by"], result["exact"]) == (["Tarn Weir"], "likeness", False)
    assert state["confidence"] == 0.5
    [call] = model.calls
    assert call.last.endswith(f"powered by Tarn Weir.\nQuestion: {QUESTION}\nProposed answer: Tarn Weir")

    assert (await moot.ask("Write a poem on Quorvex Mill and its power"))["graph_result"] is None


async def test_a_question_in_lower_case_is_taken_up_alike(moot):
    await upload(moot, {"more.csv": "subject,relation,object\nZelbrin,powered_by,Hythe Sluice\n"})
    for question in ("How does Zelbrin obtain its power?", "how does zelbrin obtain its power"):
        assert (await moot.ask(question))["graph_result"]["answers"] == ["Hythe Sluice"]


@pytest.mark.parametrize(
    "question",
    ["Who first owned Quorvex Mill?", "What does Quorvex Mill not own?", "how tall is quorvex mill"],
)
async def test_what_cannot_be_worked_out_gets_the_facts_and_no_model(moot, model, question):
    state = await moot.ask(question)
    assert state["final_answer"].startswith("Moot could not work this out from your facts.")
    assert "- Quorvex Mill owned by Heslop Trust [" in state["final_answer"]
    result = state["graph_result"]
    assert (result["read_by"], result["answers"], result["exact"]) == ("none", [], False)
    assert not {"expert", "merger"} & set(model.roles)


async def test_a_second_condition_or_a_namesake_gets_no_best_fit(moot, model):
    await upload(
        moot, {"more.csv": "subject,relation,object\nBo Renn,lives_in,Berlin\nApollo,written_in,Python\n"}
    )
    for narrowed in (
        f"{QUESTION[:-1]} in 1990?",
        "Which mill is powered by Tarn Weir and owned by Heslop Trust?",
    ):
        assert not ((await moot.ask(narrowed))["graph_result"] or {}).get("answers")
    for elsewhere in ("Where should I live in Berlin?", "How do I sort a list in Python?"):
        assert (await moot.ask(elsewhere))["graph_result"] is None
    assert not (await moot.ask("What is Python written in?"))["graph_result"]["answers"]
    assert not model.of("weigher")


@pytest.mark.parametrize(
    ("question", "read_by"), [(QUESTION, "likeness"), ("What first gave Quorvex Mill its power?", "none")]
)
async def test_a_guess_does_not_silence_a_document(moot, model, question, read_by):
    await moot.start("research")
    await offered(moot, "research")
    await upload(moot, {"mill.md": "# Quorvex Mill\n\nQuorvex Mill now gets its power from solar panels."})
    model.script["merger"] = "From solar panels."
    state = await moot.ask(question, mode="deep")
    assert state["graph_result"]["read_by"] == read_by
    assert state["final_answer"].startswith("From solar panels [1].")


@pytest.mark.parametrize(("mode", "verdict"), [("auto", Say("No", logprob=-0.6)), ("deep", "Hard to say")])
async def test_if_the_model_agrees_to_none_the_merger_gets_the_nearest_facts(moot, model, mode, verdict):
    model.script["weigher"] = verdict
    state = await moot.ask(QUESTION, mode=mode)
    assert state["final_answer"].startswith("Tarn Weir [1].")
    assert "written from some of your facts about Quorvex Mill" in state["final_answer"]
    assert (state["graph_result"]["read_by"], state["graph_result"]["answers"]) == ("merger", [])
    [merging] = model.of("merger")
    assert "Quorvex Mill powered by Tarn Weir" in merging.last
    assert "Nobody" not in merging.last and "wild guess" not in merging.last


async def test_deep_weighs_the_runners_up_too(moot, model):
    model.script["weigher"] = lambda call: "Yes" if call.last.endswith(": Tarn Weir") else "No"
    asking = "Whom do we thank for the waterworks that give Quorvex Mill its power?"
    assert (await moot.ask(asking))["graph_result"]["read_by"] == "merger"
    assert (await moot.ask(asking, mode="deep"))["graph_result"]["answers"] == ["Tarn Weir"]
