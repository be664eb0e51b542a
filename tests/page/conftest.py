"""One browser and one deployment for all of the page's tests."""

import os
import shutil
import sys
from pathlib import Path

import pytest
from playwright.async_api import async_playwright, expect

from moot_gateway.page import rendering
from tests.support.deployment import Deployment
from tests.support.model_server import ModelServer

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]

expect.set_options(timeout=30_000)


@pytest.fixture(autouse=True)
def time_to_render(monkeypatch):
    monkeypatch.setattr(rendering, "_SECONDS", 60)


@pytest.fixture(scope="package")
async def browser():
    programs = (os.environ.get("CHROMIUM", "chromium"), Path(sys.prefix, "chromium", "run"), "google-chrome")
    program = next(filter(None, map(shutil.which, programs)), None)
    if not program:
        pytest.skip("no Chromium: run `make .venv/chromium`, or set CHROMIUM to the program")
    async with async_playwright() as playwright:
        yield await playwright.chromium.launch(executable_path=program, args=FLAGS)


@pytest.fixture(scope="package")
def shared_model():
    with ModelServer() as server:
        yield server


@pytest.fixture
def model(shared_model):
    script = dict(shared_model.script)
    yield shared_model
    shared_model.script = script
    shared_model.calls.clear()


@pytest.fixture(scope="package")
async def moot(tmp_path_factory, shared_model):
    deployment = Deployment(tmp_path_factory.mktemp("page"), shared_model)
    # A stall must not turn a hit in the cache into a miss.
    deployment.config["cache"] = {"timeout": 30}
    await deployment.start("all", minus=["expert.code"])
    yield deployment
    await deployment.aclose()


@pytest.fixture
async def another_gateway(moot):
    """Starts a second gateway on the same bus, with more variables. Returns its address."""
    url, env, stops = moot.url, dict(moot.env), []

    async def start(**variables):
        moot.env |= variables
        stops.append(await moot.start("gateway"))
        return moot.url

    yield start
    moot.url = moot.http.base_url = url
    moot.env = env
    for stop in stops:
        await stop()


@pytest.fixture
async def page(browser, moot, model):
    """Fails the test on an uncaught error, a breach of the policy, or a request to anywhere else."""
    context = await browser.new_context(
        base_url=moot.url,
        viewport={"width": 1400, "height": 900},
        reduced_motion="reduce",
        permissions=["clipboard-read", "clipboard-write"],
    )
    page, faults = await context.new_page(), []
    page.on("pageerror", faults.append)
    page.on("console", lambda said: "Failed to load" in said.text or faults.append(said.text))
    page.on("request", lambda sent: "//127.0.0.1:" in sent.url or faults.append(sent.url))
    page.faults = faults
    await page.goto("/")
    yield page
    await context.close()
    assert not faults
