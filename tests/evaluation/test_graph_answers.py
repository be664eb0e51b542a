"""Answers as the graph branch really writes them."""

from moot.evaluation.scoring.passages import passages
from moot_services.graph import remarks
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


def test_no_remark_is_taken_for_the_answer():
    every = [each for name, each in vars(remarks).items() if name.isupper() and isinstance(each, str)]
    assert remarks.CUT in every
    for remark in every:
        assert passages(f"Tarn Weir\n\n{remark.format('200', '1,500')}").sentences == ("Tarn Weir",)
