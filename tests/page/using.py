"""What a user does on the page."""

from playwright.async_api import expect

from tests.support.deployment import eventually


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


async def ask(page, question, mode=None):
    """Returns the turn that the question starts."""
    turn = page.locator(".turn").nth(await page.locator(".turn").count())
    if mode:
        await page.get_by_role("radio", name=mode).check()
    await page.get_by_role("textbox", name="Question").fill(question)
    await page.keyboard.press("Enter")
    await expect(turn).to_be_visible()
    return turn


async def answered(page, question, mode=None):
    turn = await ask(page, question, mode)
    await expect(turn).to_have_attribute("aria-busy", "false")
    return turn


async def copied(page, control):
    """What the control puts on the clipboard."""
    await page.evaluate("navigator.clipboard.writeText('')")
    await control.click()
    return await eventually(lambda: page.evaluate("navigator.clipboard.readText()"))


def run_id(page):
    return page.url.rpartition("#/runs/")[2]


def stage(page, node):
    return page.locator(f'.stage[data-node="{node}"]')


async def drop(page, files):
    """`files` maps names to texts."""
    carried = await page.evaluate_handle(
        """(files) => {
            const carried = new DataTransfer();
            for (const [name, text] of Object.entries(files)) carried.items.add(new File([text], name));
            return carried;
        }""",
        files,
    )
    await page.dispatch_event("main", "drop", {"dataTransfer": carried})
