"""Whatever else a user calls, at the usual size and at ten times it. The model answers at once."""

import argparse
import itertools
import json
import re
import statistics
from collections.abc import Awaitable, Callable
from functools import partial

import psutil

from benchmarks.speed import ratios
from benchmarks.speed.clients import chat, drive
from benchmarks.speed.sides import Sides
from benchmarks.speed.streaming import arrivals
from tests.support.deployment import Deployment
from tests.support.library import upload
from tests.support.model_server import ModelServer

_RUNS, _DOCUMENTS, _WORDS, _ROUNDS = 1000, 50, 200, 5
_SCALES = {"ten times": 10, "usual": 1}
_numbers = itertools.count()


def _text(words: int) -> str:
    """Never the same twice."""
    return " ".join(f"Tell me more about harbour {next(_numbers)}, please." for _ in range(words // 7))


async def _get(moot: Deployment, path: str) -> str:
    return (await moot.http.get(path)).raise_for_status().text


async def _page(moot: Deployment) -> None:
    for path in set(re.findall(r'"(/?static/[^"]+)"', await _get(moot, "/"))):
        await _get(moot, path)


async def _render(moot: Deployment, words: int) -> None:
    text = f"## Part\n\n- {_text(40)} $x^2$\n\n```python\nprint(1)\n```\n\n" * (words // 40)
    (await moot.http.post("/v1/page/render", json={"text": text})).raise_for_status()


async def _calls(moot: Deployment, scale: int) -> dict[str, Callable[[], Awaitable]]:
    """By name, which gives the usual size."""
    words, run = _WORDS * scale, (await moot.ask(_text(_WORDS * scale)))["id"]
    ask = partial(moot.http.post, "/v1/chat/completions")
    cursor = ""

    async def next_page() -> None:
        nonlocal cursor
        cursor = "&after=" + json.loads(await _get(moot, f"/v1/runs?limit=100{cursor}"))["next"]

    return {
        f"A question of {_WORDS} words, HTTP": lambda: ask(json=chat(_text(words))),
        "The same, streamed": lambda: arrivals(moot.http, chat(_text(words))),
        "The same, moot ask": lambda: moot.command("ask", _text(words)),
        "Reading its run": lambda: _get(moot, f"/v1/runs/{run}"),
        "Replaying its events": lambda: _get(moot, f"/v1/runs/{run}/events"),
        f"Listing 100 of {_RUNS:,} runs for the first time": next_page,
        "Listing them again": lambda: _get(moot, "/v1/runs?limit=100"),
        "The same, 20 with moot runs": lambda: moot.command("runs"),
        "The page and the files that it names": lambda: _page(moot),
        "The page's list of services": lambda: _get(moot, "/v1/services"),
        f"The page's rendering of {_WORDS} words": lambda: _render(moot, words),
        f"Ingesting {_DOCUMENTS} documents": lambda: upload(
            moot, {f"{next(_numbers)}.md": _text(50) for _ in range(_DOCUMENTS * scale)}
        ),
    }


async def _fill(moot: Deployment, runs: int) -> None:
    questions = (f"Hello {n}" if n % 10 == 0 else f"What is {n} * 3?" for n in range(runs))
    await drive(moot.url, map(chat, questions), 32)


async def sizes(_: argparse.Namespace) -> None:
    """Everything else, at the usual size and at ten times it"""
    with ModelServer() as model:
        async with Sides({"name": "openai/scripted", "api_base": model.url}) as sides:
            moots = {name: sides.deployment() for name in _SCALES}
            servers = {name: await moot.spawn("serve", "--port", "0") for name, moot in moots.items()}
            for name, moot in moots.items():
                await _fill(moot, _RUNS * _SCALES[name])
            ratios.heading("Ten times the usual size / the usual size")
            calls = {name: await _calls(moot, _SCALES[name]) for name, moot in moots.items()}
            for label in calls["usual"]:
                pair = {name: calls[name][label] for name in _SCALES}
                results = await ratios.alternating(pair, lambda call: ratios.timed(call()), _ROUNDS)
                ratios.ratio(label, *results.values(), "s")
            starts = []
            for name, moot in moots.items():
                servers[name].terminate()
                await servers[name].wait()
                starts.append([await ratios.timed(moot.spawn("serve", "--port", "0"))])
            ratios.ratio("Starting moot serve on all of that", *starts, "s")


async def memory(_: argparse.Namespace) -> None:
    """Each service's memory, after 1,000 runs and after ten times as many"""
    with ModelServer() as model:
        async with Sides({"name": "openai/scripted", "api_base": model.url}) as sides:
            del sides.config["cache"]
            moot, held = await sides.apart(), []
            for runs in (_RUNS, 9 * _RUNS):
                await _fill(moot, runs)
                held.append({_name(child): _resident(child) for child in psutil.Process().children()})
    ratios.heading(f"Memory with its helper processes, after {10 * _RUNS:,} runs / after {_RUNS:,}")
    for name in sorted(held[0]):
        ratios.ratio(name, [held[1][name]], [held[0][name]], "MiB")
    ratios.line("Median", f"{statistics.median(held[1].values()):.0f} MiB")


def _name(process: psutil.Process) -> str:
    words = process.cmdline()
    return words[words.index("service") + 1] if "service" in words else process.name()


def _resident(process: psutil.Process) -> float:
    return sum(each.memory_info().rss for each in (process, *process.children(recursive=True))) / 2**20
