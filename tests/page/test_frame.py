"""Services, keys, themes, phones and the keyboard, in a real browser."""

from playwright.async_api import expect

from moot_contracts.hints import Offer
from moot_runtime.node import branch
from tests.page.using import answered, button, stage
from tests.support.deployment import eventually
from tests.support.model_server import FOR_EVER, Say


async def test_services_show_who_is_alive_and_their_backlog(page, moot, model):
    await page.get_by_role("link", name="Services").click()
    await expect(page.locator("#health")).to_contain_text("Not running: expert.code.")
    await expect(page.get_by_role("row", name="Code expert")).to_contain_text("Stopped")

    model.script["expert"] = Say(wait=FOR_EVER)
    run = await moot.ask("Take your time", mode="direct", wait=False)
    await expect(page.get_by_role("row", name="General expert").locator("td")).to_have_text(
        ["Running", "1", "0"]
    )
    await eventually(lambda: model.calls)  # or the next test might get the call
    await moot.http.post(f"/v1/runs/{run['id']}/cancel")


async def test_the_api_counts_replicas_and_tasks_that_nobody_has_taken(moot):
    async def listed():
        return {each.pop("name"): each for each in (await moot.http.get("/v1/services")).json()["data"]}

    async def figures(name, *wanted):
        found = (await listed()).get(name, {})
        return tuple(found.get(field) for field in ("replicas", "working", "waiting")) == wanted

    async def never(task, step):
        await eventually(lambda: False, FOR_EVER)

    question = "Count the zorbles in a quibblet"
    offer = Offer(description="Counts zorbles", examples=(question,))
    stops = [await moot.start_own(branch("zorble_counter", never, lambda: offer, slots=1)) for _ in range(2)]
    await eventually(lambda: figures("zorble_counter", 2, 0, 0))
    runs = [await moot.ask(question, {"Cache-Control": "no-cache, no-store"}, wait=False) for _ in range(3)]
    await eventually(lambda: figures("zorble_counter", 2, 2, 1))
    assert (await listed())["zorble_counter"]["description"] == "Counts zorbles"
    await eventually(lambda: figures("aggregator", 1, 0, 0))  # its timers are not work

    for run in runs:
        await moot.http.post(f"/v1/runs/{run['id']}/cancel")
    await eventually(lambda: figures("zorble_counter", 2, 0, 0))
    for stop in stops:
        await stop()
    await eventually(lambda: figures("zorble_counter", 0, 0, 0))
    await moot.host.connection.jetstream().delete_consumer("MOOT_RUNS_V1", "zorble_counter_task")


async def test_a_key_is_asked_for_checked_kept_and_forgotten(page, moot, another_gateway):
    await page.goto(await another_gateway(MOOT_API_KEYS="ada:open-sesame-0123456789"))
    assert (await moot.http.get("/v1/services")).status_code == 401
    assert (await moot.http.post("/v1/page/render", json={"text": "x"})).status_code == 401
    prompt = page.get_by_role("dialog", name="needs an API key")
    for secret, fault in (("wrong", "not accepted"), ("clé", "only ASCII")):
        await prompt.get_by_label("API key").fill(secret)
        await page.keyboard.press("Enter")
        await expect(prompt.get_by_role("alert")).to_contain_text(fault)
    await prompt.get_by_label("API key").fill(" open-sesame-0123456789 ")
    await page.keyboard.press("Enter")
    await expect(page.get_by_text("Your questions will be listed here.")).to_be_visible()

    await answered(page, "What is 12 times 12?")
    await page.reload()
    await expect(page.locator(".turn .prose")).to_contain_text("144")
    assert "sesame" not in await page.evaluate("JSON.stringify(localStorage)")
    await button(page, "Forget key").click()
    await expect(prompt).to_be_visible()
    await expect(page.locator(".turn")).to_have_count(0)


async def test_the_theme_follows_the_system_until_one_is_chosen(page):
    body, white = page.locator("body"), "rgb(255, 255, 255)"
    await expect(body).to_have_css("background-color", white)
    await page.emulate_media(color_scheme="dark")
    await expect(body).not_to_have_css("background-color", white)
    await button(page, "Theme: system").click()
    await page.reload()
    await expect(button(page, "Theme: light")).to_be_visible()
    await expect(body).to_have_css("background-color", white)


async def test_on_a_phone_nothing_overflows_and_the_sides_are_drawers(page, model):
    await page.set_viewport_size({"width": 340, "height": 700})
    model.script["expert"] = f"{'long' * 60}\n\n```\n{'code ' * 60}\n```\n\n{'|a' * 40}|\n{'|-' * 40}|"
    turn = await answered(page, "wide" * 40, "Direct")
    await expect(turn.locator("table")).to_be_visible()
    for part in ("body", "#thread", "#composer", ".turn .prose"):
        assert await page.locator(part).evaluate("(part) => part.scrollWidth <= part.clientWidth"), part

    await expect(stage(page, "planner")).to_be_hidden()
    await button(page, "Pipeline").click()
    await expect(stage(page, "planner")).to_be_in_viewport()
    await page.keyboard.press("Escape")
    await expect(button(page, "Pipeline")).to_be_focused()
    await button(page, "Menu").click()
    await page.get_by_role("link", name="Documents").click()
    await expect(page.get_by_text("Nothing yet.")).to_be_in_viewport()
    await expect(page.get_by_role("navigation")).to_be_hidden()


async def test_the_keyboard_alone_chooses_a_mode_and_asks(page, model):
    await expect(page.get_by_role("textbox", name="Question")).to_be_focused()
    for key in ("Enter", "Tab", "ArrowLeft", "/", "a", "Shift+Enter", "b", "Enter"):
        await page.keyboard.press(key)
    await expect(page.locator(".turn .prose")).to_have_text("A scripted answer.")
    await expect(page.locator("#work footer")).to_contain_text("Direct mode")
    await expect(page.locator("#announcement")).to_contain_text("A scripted answer.")
    assert [call.last for call in model.calls] == ["a\nb"]
