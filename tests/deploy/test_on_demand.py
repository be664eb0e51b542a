"""Experts that are scaled to zero."""

from moot_runtime.log.topology import RUNS
from tests.support.branches import gone
from tests.support.deployment import SPINE, eventually

QUESTION = "Write a Python function that merges two sorted lists"


async def test_a_sleeping_expert_is_planned_for_and_its_backlog_shows(moot):
    moot.env["MOOT_EXPERTS_ON_DEMAND"] = "true"
    await moot.start(*SPINE, "expert.general")

    async def backlog():
        return (await moot.host.connection.jetstream().consumer_info(RUNS, "expert_code_task")).num_pending

    assert await backlog() == 0
    run = await moot.ask(QUESTION, wait=False)
    await eventually(backlog)
    await moot.start("expert.code")
    state = await moot.ended(run["id"])
    assert (state["status"], state["plan"]["assignments"][0]["branch"]) == ("completed", "expert.code")


async def test_otherwise_its_questions_go_to_one_that_is_running(moot):
    await moot.start(*SPINE, "expert.general")
    stop = await moot.start("expert.code")
    await eventually(lambda: moot.host.roster.has("expert.code"))
    await stop()
    await gone(moot, "expert.code")
    state = await moot.ask(QUESTION, deadline_seconds=30)
    assert (state["status"], state["plan"]["assignments"][0]["branch"]) == ("completed", "expert.general")
