"""Files, and the answers that cite them, in a real browser."""

import pytest
from playwright.async_api import expect

from tests.page.using import answered, button, drop, stage
from tests.support.deployment import eventually
from tests.support.library import listed, upload

FERRY = "# Harbour notes\n\nThe Skarn ferry leaves at 09:40. The Skarn ferry carries 120 passengers."
FACTS = "subject,relation,object\nVell Tower,designed_by,Ada Quill\nAda Quill,born_in,Norwick\n"
HOSTILE = '<img src=x onerror="document.title=1337"><script>document.title=1337</script>'


@pytest.fixture(autouse=True)
async def no_sources_left(moot):
    yield
    for source in (await listed(moot)).values():
        await moot.http.delete(f"/v1/sources/{source['id']}")


async def test_files_are_dropped_chosen_and_removed(page, moot, tmp_path):
    await drop(page, {"ferry.md": FERRY, "broken.pdf": "not a PDF", "photo.png": "x"})
    rows = page.locator("#sources .row")
    await expect(rows.filter(has_text="ferry.md")).to_contain_text("1 passage")
    await expect(rows.filter(has_text="broken.pdf")).to_contain_text("Failed")
    await expect(page.locator("#rejected")).to_contain_text("photo.png: Moot reads only files ending in .txt")

    (tmp_path / "Towers.CSV").write_text(FACTS)
    async with page.expect_file_chooser() as pending:
        await button(page, "choose files").click()
    await (await pending.value).set_files(tmp_path / "Towers.CSV")
    await expect(rows.filter(has_text="Towers.CSV")).to_contain_text("2 facts")

    for choice in ("Keep", "Remove"):
        assert "ferry.md" in await listed(moot)
        await button(page, "Remove ferry.md").click()
        await button(page.get_by_role("dialog"), choice).click()
    await expect(rows).to_have_count(2)
    assert set(await listed(moot)) == {"broken.pdf", "Towers.CSV"}


async def test_a_dropped_folder_is_walked_and_its_progress_shown(page, moot, tmp_path):
    for name in ("manual/a.txt", "manual/more/a.txt", "manual/.hidden.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(FERRY)
    held = []
    await page.route("**/v1/sources?wait=*", lambda route: held.append(route))
    session = await page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(tmp_path / "manual")], "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        await session.send("Input.dispatchDragEvent", {"type": kind, "x": 700, "y": 100, "data": data})
    await expect(page.get_by_role("progressbar", name="Sending manual/")).to_be_visible()
    [route] = await eventually(lambda: held)
    await route.continue_()
    await expect(page.locator("#sources .row b")).to_have_text(["manual/a.txt", "manual/more/a.txt"])
    await expect(page.get_by_role("progressbar")).to_be_hidden()


async def test_an_upload_over_the_limit_says_so(page, moot, another_gateway, monkeypatch):
    monkeypatch.setitem(moot.config, "sources", {"upload_bytes": 100_000})
    await page.goto(await another_gateway())
    await drop(page, {"long.txt": "word " * 400_000})
    await expect(page.locator("#rejected")).to_contain_text("long.txt: The request is larger than 100000")


async def test_a_report_shows_its_rounds_claims_and_the_passage_behind_a_citation(page, moot, model):
    await upload(moot, {"ferry.md": FERRY})
    model.script["reporter"] = (
        "The Skarn ferry leaves at 09:40 [1]. The Skarn ferry carries 530 passengers [1]."
    )
    model.script["corrector"] = "The Skarn ferry carries 531 passengers."
    turn = await answered(page, "When does the Skarn ferry leave?", "Research")
    await expect(stage(page, "research")).to_contain_text("Round 11 of 1 relevant")
    await expect(page.locator(".claims [data-verdict=supported]").first).to_contain_text("09:40")
    await expect(page.locator(".claims [data-verdict=unsupported]")).to_contain_text("531")
    await expect(turn.locator(".card")).to_contain_text("ferry.md")

    await button(turn, "Source 1").first.click()
    await expect(page.get_by_role("dialog")).to_contain_text("The Skarn ferry leaves at 09:40.")
    await page.keyboard.press("Escape")
    await expect(button(turn, "Source 1").first).to_be_focused()
    await expect(turn.locator(".prose")).not_to_contain_text("Sources:")


async def test_the_path_through_the_graph_and_a_tool_call_are_shown(page, moot):
    await upload(moot, {"towers.csv": FACTS})
    await answered(page, "Where was the designer of the Vell Tower born?")
    path = ["Vell Tower", "designed by →", "Ada Quill", "born in →", "Norwick"]
    await expect(stage(page, "graph").locator(".path > *")).to_have_text(path)

    await answered(page, "Convert 26.2 miles to kilometres")
    await expect(stage(page, "tools").locator(".call")).to_contain_text("42.16")


async def test_a_web_source_is_a_link_only_if_its_address_is_a_web_page(page, moot):
    addresses = ["https://www.example.com/tower", "javascript:alert(1)"]
    state = await moot.ask("What is 2 + 3?")
    state["sources"] = [{"kind": "web", "title": HOSTILE, "url": url, "cited": True} for url in addresses]
    await page.route(f"**/v1/runs/{state['id']}", lambda route: route.fulfill(json=state))
    await page.goto(f"/#/runs/{state['id']}")
    await expect(page.locator(".card .hint span").first).to_have_text("example.com")
    for at, links in enumerate((addresses[:1], [])):
        await page.locator(".card").nth(at).click()
        await expect(page.get_by_role("dialog")).to_contain_text(HOSTILE + addresses[at])
        await expect(page.get_by_role("dialog").get_by_role("link")).to_have_text(links)
        await page.keyboard.press("Escape")


async def test_hostile_text_stays_text_wherever_it_is_shown(page, moot, model):
    name = "<img src=x onerror=alert(1)>.md"
    await drop(page, {name: f"# {HOSTILE}\n\nThe Skarn ferry leaves at 09:40 {HOSTILE}."})
    await expect(page.locator("#sources .row", has_text=name)).to_contain_text("Ready")
    await page.get_by_role("link", name="New question").click()
    model.script["reporter"] = f"The Skarn ferry leaves at 09:40 [1]. {HOSTILE}"
    turn = await answered(page, "When does the Skarn ferry leave?", "Research")
    await button(turn, "Source 1").first.click()
    await expect(page.get_by_role("dialog")).to_contain_text(name)
    await page.keyboard.press("Escape")

    pixel = f"{moot.url}/pixel.png"
    model.script["expert"] = f"{HOSTILE} [go](javascript:alert(1)) ![seen]({pixel}) $\\text{{{HOSTILE}}}$"
    turn = await answered(page, HOSTILE, "Direct")
    await expect(turn.locator(".prose")).to_contain_text(HOSTILE)
    await expect(turn.locator(".prose a")).to_have_text(["Image: seen"])
    await expect(page.get_by_role("link", name=HOSTILE)).to_be_visible()
    await expect(page.locator("body script, img:not([src$='logo.svg']), [onerror]")).to_have_count(0)
    assert await page.title() == "When does the Skarn ferry leave? · Moot"

    with pytest.raises(Exception, match="TrustedHTML"):
        await page.evaluate("document.body.innerHTML = '<b>markup</b>'")
    page.faults.clear()
