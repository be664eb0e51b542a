"""Answers as the graph branch really writes them."""

from tests.evaluation.test_scoring import verdict
from tests.support.library import upload

WEIRS = ["Tarn Weir", "Old Hythe Sluice", "Upper Kestle Dam", "Long Marrow Race"]


async def test_a_list_among_the_graphs_remarks_is_read_as_the_answer(moot):
    await moot.start(plus=["graph", "ingest"])
    facts = "".join(f"Quorvex Mill,powered_by,{weir}\n" for weir in WEIRS)
    await upload(moot, {"facts.csv": f"subject,relation,object\n{facts}Ash,owned_by,Nobody\n"})
    for question in ("What is Quorvex Mill powered by?", "How does Quorvex Mill obtain its power?"):
        reply = (await moot.ask(question))["final_answer"]
        assert (await verdict(WEIRS, reply, question)).right, reply
        assert not (await verdict([*WEIRS[1:], "Ash"], reply, question)).right
