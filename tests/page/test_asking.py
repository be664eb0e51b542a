"""The conversation, in a real browser."""

import re
from pathlib import Path

from playwright.async_api import expect

from tests.page.using import answered, ask, button, copied, run_id, stage
from tests.support.deployment import eventually
from tests.support.model_server import FOR_EVER, Say

RICH = """# Circles 🎉

The area is $\\pi r^2$, and a poster costs $5 or $10.

1. Measure

2. Square

```python
def area(r):

    return 3.14 * r * r
```

| Radius | Area |
|---|--:|
| 1 | 3.14 |

That is **all** for now."""


async def test_markdown_streams_and_a_reload_picks_up_where_it_was(page, moot, model):
    model.script["expert"] = Say(f"{RICH} Never sent.", pace=0.02, stall_after=len(RICH.split()))
    prose = (await ask(page, "Tell me about circles", "Direct")).locator(".prose")
    await expect(prose).to_contain_text("all for now.")
    streamed = await prose.inner_html()
    await expect(prose.locator("h1")).to_have_text("Circles 🎉")
    await expect(prose.locator("math msup")).to_have_text("r2")
    await expect(prose.locator("ol")).to_have_count(1)
    await expect(prose.locator("pre .t-k").first).to_have_text("def")
    await expect(prose.get_by_role("cell", name="3.14")).to_have_css("text-align", re.compile("right"))
    assert await copied(page, button(prose, "Copy code")) == RICH.split("```")[1].removeprefix("python\n")

    await page.get_by_role("textbox", name="Question").fill("half a thought")
    await page.reload()
    await expect(prose).to_contain_text("all for now.")
    assert await prose.inner_html() == streamed
    await expect(stage(page, "expert.general")).to_contain_text("Working")
    await expect(page.get_by_role("textbox", name="Question")).to_have_value("half a thought")

    await button(page, "Stop").click()
    await expect(page.locator(".turn")).to_contain_text("Stopped.")
    await expect(prose).to_contain_text("all for now.")
    assert (await moot.state(run_id(page)))["status"] == "cancelled"
    await eventually(lambda: model.calls[0].abandoned)


async def test_a_follow_up_carries_the_conversation_and_opens_by_link(page, moot, model):
    await answered(page, "What is 17% of 240?")
    await expect(page.locator(".turn .summary")).to_contain_text("Exact")
    second = await answered(page, "and times 3?")
    await expect(second.locator(".prose")).to_contain_text("122.4")
    assert not model.calls

    await page.reload()
    await expect(page.locator(".turn")).to_have_count(2)
    await page.locator(".turn .summary").first.click()
    await expect(stage(page, "math")).to_contain_text("17% × 240 = 40.8")

    link = await copied(page, button(second, "Copy link"))
    await page.evaluate("localStorage.clear()")
    await page.goto("about:blank")
    await page.goto(link)
    await expect(page.locator(".earlier")).to_have_text(["What is 17% of 240?", "17% × 240 = 40.8"])
    await expect(page.locator(".turn .prose")).to_contain_text("122.4")


async def test_regenerate_passes_the_cache_and_a_thumb_down_empties_it(page, model):
    async def anew():
        await page.get_by_role("link", name="New question").click()
        await expect(page.locator(".turn")).to_have_count(0)
        return await answered(page, "Who wrote Middlemarch?")

    model.script["expert"] = lambda _: f"Reply {len(model.of('expert'))}."
    await button(await anew(), "Good answer").click()
    await expect(button(page, "Good answer")).to_have_attribute("aria-pressed", "true")
    turn = await anew()
    await expect(turn).to_contain_text("Answered before")
    await expect(stage(page, "cache").get_by_role("link")).to_have_text("Who wrote Middlemarch?")

    await button(turn, "Regenerate").click()
    await expect(page.locator(".turn .prose")).to_have_text(["Reply 2."])
    await button(turn, "Bad answer").click()
    await expect(button(turn, "Bad answer")).to_have_attribute("aria-pressed", "true")
    await expect((await anew()).locator(".prose")).to_have_text("Reply 3.")


async def test_the_pipeline_lights_up_as_the_run_goes(page, model):
    model.script["judge"] = '{"1": ["general", "reasoning"]}'
    model.script["merger"] = Say("A first draft, never finished", stall_after=3)
    turn = await ask(page, "Why do cats purr?", "Deep")
    await expect(stage(page, "merger")).to_contain_text("A first draft,")
    await expect(turn).to_contain_text("Writing the answer…")
    await expect(turn.locator(".prose")).to_be_empty()
    for expert in ("expert.general", "expert.reasoning"):
        await expect(stage(page, expert)).to_contain_text(
            re.compile(r"A scripted answer\.\s*9\d% confidence")
        )
    await expect(page.locator(".timeline li", has=page.locator("[data-outcome=open]"))).to_contain_text(
        "Merger"
    )

    await page.keyboard.press("Escape")
    model.script["merger"] = "A merged answer."
    model.script["critic"] = '{"supported": false, "reason": "Nobody mentioned that."}'
    await button(turn, "Regenerate").click()
    await expect(stage(page, "critic")).to_contain_text(re.compile("Disputed.*Nobody mentioned that."))
    await expect(stage(page, "merger")).to_contain_text("Revised")
    await expect(turn.locator(".prose")).to_contain_text("A merged answer.")
    await expect(page.locator(".totals")).to_contain_text(re.compile(r"Model calls7Tokens\d\d"))


async def test_a_failure_says_who_failed_and_why(page, model):
    model.script["expert"] = Say("no such model", status=404)
    turn = await answered(page, "What is 6 times 7? Who painted Guernica?")
    await expect(page.locator("#run-status")).to_have_text("Partial")
    await expect(turn.locator(".remark")).to_contain_text("Missing: expert.")
    await expect(page.locator(".stage[data-status=failed]").first).to_contain_text("no such model")

    turn = await answered(page, "Hello", "Direct")
    await expect(turn.locator(".notice")).to_contain_text(re.compile("No answer.*no such model"))
    await expect(button(turn, "Regenerate")).to_be_visible()


async def test_a_lost_connection_loses_neither_question_nor_run(page, moot, model):
    model.script["expert"] = Say(wait=FOR_EVER)
    await page.route("**/v1/runs", lambda route: route.abort(), times=1)
    await page.route("**/events?*", lambda route: route.abort())
    box = page.get_by_role("textbox", name="Question")
    await box.fill("Is anybody there?")
    await box.press("Enter")
    await expect(page.locator("#refusal")).to_contain_text("cannot be reached")
    await expect(box).to_have_value("Is anybody there?")

    await box.press("Enter")
    await expect(page.locator(".turn")).to_contain_text("Connection lost")
    await page.unroute("**/events?*")
    await expect(page.locator(".turn")).to_contain_text("Asking")
    await eventually(lambda: model.calls)  # or the next test might get the call
    await moot.http.delete(f"/v1/runs/{run_id(page)}")
    await expect(page.locator(".turn")).to_contain_text("erased")


async def test_an_answer_that_cannot_be_rendered_is_shown_plain(page, model):
    model.script["expert"] = "**Still** <b>here</b>"
    await page.route("**/page/render", lambda route: route.fulfill(status=422))
    turn = await answered(page, "Say something bold", "Direct")
    await expect(turn.locator(".prose")).to_have_text("**Still** <b>here</b>")


async def test_another_clients_run_with_tools_is_shown_and_followed_up_as_text(page, moot, model):
    model.script["expert"] = Say(calls=(("weather", '{"city": "Oslo"}'),))
    request = {"model": "moot", "messages": [{"role": "user", "content": "Is it raining in Oslo?"}]}
    tools = {"tools": [{"type": "function", "function": {"name": "weather"}}], "tool_choice": "required"}
    response = await moot.http.post("/v1/chat/completions", json=request | tools)
    await page.goto(f"/#/runs/{response.headers['x-moot-run-id']}")
    await expect(page.locator(".turn")).to_contain_text('weather({"city": "Oslo"})')
    await expect(button(page, "Regenerate")).to_have_count(0)
    await expect(await answered(page, "What is 9 times 9?", "Auto")).to_contain_text("81")


async def test_past_runs_are_listed_opened_downloaded_and_erased(page, moot):
    state = await moot.ask("Expand (x + 2)^3")
    await page.reload()
    await page.get_by_role("link", name="Expand (x + 2)^3").click()
    async with page.expect_download() as pending:
        await button(page, "Download as Markdown").click()
    download = await pending.value
    assert download.suggested_filename == "expand-x-2-3.md"
    assert Path(await download.path()).read_text() == state["final_answer"] + "\n"

    row = page.locator("#runs li", has_text="Expand (x + 2)^3")
    await row.hover()
    await button(row, "Erase").click()
    await button(page.get_by_role("dialog"), "Erase").click()
    await expect(row).to_have_count(0)
    await expect(page.get_by_role("heading", name="Put a question")).to_be_visible()
    await page.goto(f"/#/runs/{state['id']}")
    await expect(page.locator("#thread")).to_contain_text("may have been erased")
