"""The tools branch in a running Moot, with real MCP servers and a scripted model."""

import json

from tests.support.branches import offered
from tests.support.deployment import eventually
from tests.support.model_server import Say

UNREAD = "Convert a length of 3 hands, giving inches"
TOPICS = (
    "invoices tickets contracts playlists recipes meetings vehicles patients courses photos "
    "campaigns budgets surveys licences podcasts buildings donors sensors articles badges"
)


def point(model, tool, **arguments):
    """The model picks that tool and writes those arguments, in prose and a fence as some models do."""

    def say(call):
        if call.system.startswith("You pick the tool"):
            return json.dumps({"tool": tool})
        if call.system.startswith("You fill in"):
            return f"Sure:\n```json\n{json.dumps(arguments)}\n```"
        return "A scripted answer."

    model.script["expert"] = say
    model.script["judge"] = '{"1": ["tools"]}'


async def start(moot, **servers):
    """Returns a function that stops the branch."""
    moot.config["tools"] = {"servers": servers}
    await moot.start()
    stop = await moot.start("tools")
    await offered(moot, "tools")
    return stop


async def offers(moot, text):
    offer = (await moot.host.roster.offers()).get("tools")
    return offer and text in offer.description


def finding(state):
    [found] = state["worker_results"]
    assert found["assignment"]["branch"] == "tools"
    return found


async def test_built_in_tools_answer_beside_a_server_that_never_starts(moot, model):
    await start(moot, mute={"command": ["sleep", "600"], "allow": ["*"], "examples": [UNREAD]})

    state = await moot.ask("How many feet are in 2 miles?")
    assert state["final_answer"] == "2 miles in feet = 10560 feet"
    assert (finding(state)["exact"], model.calls) == (True, [])
    assert state["mcp_result"]["tool"] == "convert_units"

    state = await moot.ask("What day of the week was 01/02/2024?")
    assert "month first" in state["final_answer"] and state["final_answer"].endswith("\nAnswer: Tuesday")

    state = await moot.ask("What day of the week is February 30, 2023?")
    assert "2023-02-30 is not a date" in finding(state)["failure"]["message"]

    point(model, "convert_units")
    state = await moot.ask("The trail is 2 miles long. How many feet is that?")
    assert state["final_answer"].startswith('Read as `convert_units(value="2", from_unit="mile"')
    assert state["final_answer"].endswith("\nAnswer: 10560 feet") and not finding(state)["exact"]

    assert (await moot.ask("Convert 3 hands to inches"))["final_answer"].endswith("\nAnswer: 12 inches")

    point(model, "convert_units", value=3, from_unit="hands", to_unit="inches")
    state = await moot.ask(UNREAD)
    assert state["final_answer"].endswith("\nAnswer: 12 inches") and not finding(state)["exact"]


async def test_a_server_that_exits_during_a_call_fails_the_branch_and_the_next_call_reconnects(
    moot, model, shop
):
    await start(moot, shop=shop.settings)
    point(model, "shop.stock_level", product="crash")
    state = await moot.ask("Look up the warehouse stock level of crash")
    assert finding(state)["status"] == "failed" and "exited" in finding(state)["failure"]["message"]
    assert state["ended_at"] < state["deadline"]

    point(model, "shop.stock_level", product="BOLTS")
    state = await moot.ask("Look up the warehouse stock level of bolts")
    assert state["final_answer"] == 'Read as `shop.stock_level(product="bolts")`.\n\nAnswer: 41 of bolts'
    assert (shop.calls, len(shop.pids)) == (["crash", "bolts"], 2)
    assert not any("tools" in call.body for call in model.calls)


async def test_only_allowed_tools_are_called_and_only_with_the_users_values(moot, model, shop):
    order = "Place an order for a quantity of 5 of the product bolts"
    refused = [
        (f"Don't {order}", "shop.place_order", {"product": "bolts", "quantity": 5}, "No tool fits"),
        (f"Did you {order}?", "shop.place_order", {"product": "bolts", "quantity": 5}, "No tool fits"),
        ("Delete the warehouse stock level records", "shop.wipe_warehouse", {}, "No tool fits"),
        ("Look up the warehouse stock level", "none", {}, "No tool fits"),
        ("Look up the warehouse stock level", "shop.stock_level", {"product": "nuts"}, "needs product"),
        (
            "Look up the stock level of hexagonal-bolts",
            "shop.stock_level",
            {"product": "hexagonal-bolts"},
            "too long",
        ),
        (order, "shop.place_order", {"product": "bolts", "quantity": 50}, "needs product, quantity"),
        (f"{order} in 3 days", "shop.place_order", {"product": "bolts", "quantity": 5}, "no place for 3"),
    ]
    await start(moot, shop=shop.settings | {"examples": [question for question, *_ in refused]})
    for question, tool, arguments, reason in refused:
        point(model, tool, **arguments)
        assert reason in finding(await moot.ask(question))["failure"]["message"]
    assert shop.calls == []
    assert not any("wipe" in json.dumps(call.body) for call in model.calls)

    point(model, "shop.place_order", product="bolts", quantity=5, express=True)
    assert (await moot.ask(order))["final_answer"].endswith("Answer: Ordered")
    assert shop.calls == ["order 5 bolts False"]

    point(model, "shop.place_order", product="crash", quantity=5)
    state = await moot.ask(order.replace("bolts", "crash"))
    assert finding(state)["failure"]["code"] == "outcome_unknown"
    assert shop.calls[1:] == ["order 5 crash False"]


async def test_a_redelivered_task_does_not_repeat_a_call_that_changes_something(moot, model, shop):
    stop = await start(moot, shop=shop.settings)
    point(model, "shop.place_order", product="stall", quantity=2)
    run = await moot.ask("Place an order for a quantity of 2 of the product stall", wait=False)
    await eventually(lambda: shop.calls)
    await stop()
    point(model, "none")
    await moot.start("tools")
    state = await moot.ended(run["id"])
    assert finding(state)["failure"]["code"] == "outcome_unknown"
    assert shop.calls == ["order 2 stall False"]


async def test_two_hundred_tools_do_not_swell_the_prompt(moot, model, shop):
    await start(moot, shop=shop.settings | {"allow": ["*"], "env": {"TOPICS": TOPICS}})
    await eventually(lambda: offers(moot, "shop ("))
    point(model, "shop.archive_podcasts")
    scripted = model.script["expert"]
    model.script["expert"] = lambda call: (
        Say(status=400, text="response_format is not supported")
        if "response_format" in call.body
        else scripted(call)
    )
    state = await moot.ask("Please archive our podcasts")
    assert state["mcp_result"]["tool"] == "archive_podcasts"
    assert model.calls[-1].last.count("\n- shop.") <= 4
    assert max(len(json.dumps(call.body["messages"])) for call in model.calls) < 1500
