"""What `deep` mode finds in documents that `auto` mode passes over."""

import pytest

from tests.support.library import upload
from tests.support.model_server import Say

DOCUMENTS = {
    "lost.md": "# Lost property\n\nGoods that stay unclaimed for a month are donated to Fenside Hospice.",
    "spill.md": "# Report of the oil leak\n\nOil leaked from a forklift in loading bay K7 on a night shift.",
    "k7.md": "# Bay K7 sheet\n\nThis loading bay takes two lorries. Its foreman is Ines Varga.",
    "lifts.md": "# Lifts\n\nThe lifts are serviced every quarter by Torvane.",
    "torvane.md": "# Supplier profile: Torvane\n\nThis lift maintenance firm has its workshop in Selby.",
}


@pytest.fixture(autouse=True)
async def started(moot):
    await moot.start(plus=["research", "ingest"])
    await upload(moot, DOCUMENTS)


async def files(moot, question, mode):
    return {source["file"] for source in (await moot.ask(question, mode=mode))["sources"]}


async def test_a_doubtful_passage_counts_only_if_the_model_is_sure_of_it(moot, model):
    question = "Who ends up with belongings that nobody collects?"
    model.script["second opinion"] = "Yes"
    assert await files(moot, question, "auto") == set()
    assert await files(moot, question, "deep") == {"lost.md"}
    model.script["second opinion"] = Say("Yes", logprob=-0.5)
    state = await moot.ask(question, mode="deep")
    assert (state["status"], state["sources"], state["final_answer"]) == ("completed", [], "A merged answer.")


async def test_a_name_in_a_passage_leads_to_the_document_with_it_in_its_title(moot):
    assert "torvane.md" in await files(
        moot, "Who services the lifts every quarter, and from which town?", "auto"
    )
    question = "Who oversees the place where oil leaked from a forklift?"
    assert await files(moot, question, "auto") == {"spill.md"}
    assert await files(moot, question, "deep") == {"spill.md", "k7.md"}
