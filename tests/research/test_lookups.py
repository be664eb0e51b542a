"""Questions that a row of a table answers, and those that only share a word with one."""

from tests.support.library import upload

TABLES = {
    "prices.csv": "Item,Price,Supplier\nHinge,4.50,Norrby\nPadlock,12.00,Keel & Son\n",
    "staff.csv": "Name,Department,Office\nBo Chen,Sales,B7\nAnn Ruiz,Finance,A1\n",
}
TAKEN_UP = {
    "Who supplies the hinge?": True,
    "Who is the vendor of the padlock?": True,
    "Who works in Sales?": True,
    "Who invented the hinge?": False,
    "Why do sales fall in January?": False,
    "Write a poem about a padlock.": False,
}


async def test_only_a_question_that_looks_up_a_row_goes_to_the_table(moot, model):
    await moot.start(plus=["research", "ingest"])
    await upload(moot, TABLES)
    states = {question: await moot.ask(question) for question in TAKEN_UP}
    assert {question: bool(state["research_result"]) for question, state in states.items()} == TAKEN_UP
    assert "Norrby" in states["Who supplies the hinge?"]["sources"][0]["text"]
