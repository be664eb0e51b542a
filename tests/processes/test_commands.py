"""The `moot` command, as a user runs it."""

import asyncio
import json
import os
import signal
import subprocess
import sys
from importlib.metadata import version

import psutil
import pytest

from moot import bus
from moot.presence import DataDir
from moot_runtime.errors import SetupError
from tests.support.deployment import MOOT, eventually
from tests.support.model_server import FOR_EVER, Say


def processes_of(moot):
    """Every live process that was started with this deployment's data directory."""
    found = psutil.process_iter(["environ", "status", "name"])
    mine = [p for p in found if (p.info["environ"] or {}).get("MOOT_DATA_DIR") == moot.env["MOOT_DATA_DIR"]]
    return [p for p in mine if p.info["status"] != psutil.STATUS_ZOMBIE]


async def test_a_killed_server_finishes_its_run_after_a_restart(moot, model):
    moot.config["delivery"]["ack_wait"] = 8  # about what the restart takes
    model.script["merger"] = lambda _: Say("Merged.", wait=FOR_EVER if len(model.of("merger")) == 1 else 0)
    server = await moot.spawn("serve", "--port", "0")
    run = await moot.ask("Why is ice slippery?", mode="deep", wait=False)
    await eventually(lambda: model.of("merger"))
    server.kill()
    await eventually(lambda: not processes_of(moot))

    server = await moot.spawn("serve", "--port", "0")
    state = await moot.ended(run["id"])
    assert (state["status"], state["final_answer"]) == ("completed", "Merged.")
    assert model.roles == ["judge", "expert", "expert", "merger", "merger", "critic"]

    status, _, error = await moot.command("serve", "--port", "0")
    assert status == 1
    assert f"A server at {moot.url} already uses" in error
    assert (await moot.command("runs"))[1].startswith(run["id"])
    assert "merger: ok" in (await moot.command("runs", run["id"]))[1]

    server.send_signal(signal.SIGINT)
    assert await server.wait() == 0
    await eventually(lambda: not processes_of(moot))


async def test_a_run_survives_a_killed_nats_server_and_sigterm_lets_it_finish(moot, model):
    moot.config["delivery"]["ack_wait"] = 3  # for what the killed server had sent
    model.script["expert"] = Say("Still here.", wait=1.5)
    server = await moot.spawn("serve", "--port", "0")
    asking = asyncio.create_task(moot.ask("Hello"))
    await eventually(lambda: model.calls)
    next(p for p in processes_of(moot) if p.info["name"] == "nats-server").kill()
    assert (await asking)["final_answer"] == "Still here."

    asking = asyncio.create_task(moot.ask("Hello again"))
    await eventually(lambda: any(call.last == "Hello again" for call in model.calls))
    server.terminate()
    assert (await asking)["final_answer"] == "Still here."
    assert await server.wait() == 0


async def test_commands_at_once_share_one_server_and_leave_nothing_behind(moot, model):
    model.script["expert"] = lambda call: f"You said: {call.last}"
    plain, as_json, chat, piped = await asyncio.gather(
        moot.command("ask", "Hello"),
        moot.command("ask", "--json", "What is 17% of 240?"),
        moot.command("chat", "--mode", "direct", stdin=b"One\nTwo\n"),
        moot.command("ask", "-", stdin="Good day, señor".encode()),
    )
    assert plain == (0, "You said: Hello\n", "")
    assert json.loads(as_json[1])["usage"]["model_calls"] == 0
    assert chat[1] == "You said: One\nYou said: Two\n"
    assert piped[1] == "You said: Good day, señor\n"
    follow_up = next(call for call in model.calls if call.last == "Two")
    assert [m["content"] for m in follow_up.body["messages"]] == ["One", "You said: One", "Two"]
    await eventually(lambda: not processes_of(moot))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
async def test_interrupting_ask_cancels_its_run_and_leaves_nothing_behind(moot, model, number):
    model.script["expert"] = Say("Once upon a time", stall_after=2)
    ask = await moot.spawn("ask", "Hello", ready="Once upon")
    ask.send_signal(number)
    await ask.wait()
    await eventually(lambda: not processes_of(moot))
    [run] = json.loads((await moot.command("runs", "--json"))[1])["data"]
    assert run["status"] == "cancelled"


async def test_a_deserted_server_cancels_a_run_whose_client_it_did_not_see_leave(moot, model):
    model.script["expert"] = Say(wait=FOR_EVER)
    async with DataDir(moot.settings().data_dir).visiting():
        server = await moot.spawn("serve", "--port", "0", "--temporary")
        body = {"model": "moot", "messages": [{"role": "user", "content": "Hello"}], "stream": True}
        request = moot.http.build_request("POST", "/v1/chat/completions", json=body)
        still_open = await moot.http.send(request, stream=True)
        await moot.ask("Do this later", wait=False)
    assert await server.wait() == 0
    await still_open.aclose()
    runs = json.loads((await moot.command("runs", "--json"))[1])["data"]
    assert {run["query"]: run["status"] for run in runs} == {"Hello": "cancelled", "Do this later": "running"}


async def test_mistakes_get_one_line_that_names_the_cause(moot):
    async def refused(*arguments, **env):
        status, out, error = await moot.command(*arguments, **env)
        assert (status, out, error.count("\n")) == (1, "", 1), error
        return error

    assert "There is no service 'plannr'" in await refused("service", "plannr")
    assert "MOOT_NATS_URL" in await refused("service", "planner")
    assert "MOOT_API_KEYS" in await refused("serve", "--host", "0.0.0.0")
    moot.config["models"]["default"] = {"name": "./absent.gguf"}
    assert "./absent.gguf does not exist" in await refused("ask", "Hello")
    moot.config["thinking"] = {"treshold": 0.5}
    assert "did you mean 'threshold'?" in await refused("ask", "Hello")


@pytest.mark.parametrize(
    ("arguments", "status", "says"),
    [
        (["aks", "Why?"], 2, "Did you mean 'ask'?"),
        (["What is 2 + 2?"], 2, "put `ask` before it"),
        (["ask", "--jsn", "Why?"], 2, "usage: moot ask"),
        (["ask", "--deadline", "0", "Why?"], 2, "--deadline: '0' is not a number of seconds"),
        (["runs", "--limit", "101"], 2, "--limit: '101' is not a whole number from 1 to 100"),
        (["help", "ingest"], 0, "--prune"),
    ],
)
def test_a_slip_on_the_command_line_points_the_way(arguments, status, says):
    done = subprocess.run([*MOOT, *arguments], capture_output=True, text=True)
    assert (done.returncode, says in done.stdout + done.stderr) == (status, True)


def test_a_missing_nats_server_comes_with_the_command_that_installs_it(monkeypatch):
    monkeypatch.setattr(bus.shutil, "which", lambda *_, **__: None)
    with pytest.raises(SetupError, match="install nats-server"):
        bus.find_program()


def imported_by(*command):
    timings = subprocess.run(command, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}, capture_output=True)
    assert timings.returncode == 0, timings.stderr[-500:]
    return {line.rpartition("|")[2].strip() for line in timings.stderr.decode().splitlines()}


@pytest.mark.parametrize("command", [[], ["ask"], ["serve"], ["eval"], ["mcp"]])
def test_help_imports_no_library(command):
    assert not imported_by(*MOOT, *command, "--help") & {"pydantic", "httpx", "nats", "rich"}


def test_leaving_a_chat_ends_the_line_of_its_prompt(moot):
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"\x04")
    env = moot.env | {
        "MOOT_CONFIG": "",
        "MOOT_URL": "http://127.0.0.1:0",
    }  # Nothing is asked, so nothing connects.
    said = subprocess.check_output([*MOOT, "chat"], stdin=terminal, env=env, timeout=30)
    os.close(keyboard)
    os.close(terminal)
    assert said.endswith(b"> \n")


def test_the_bare_command_lists_the_others():
    bare = subprocess.run(MOOT, capture_output=True, text=True)
    assert (bare.returncode, bare.stdout) == (2, "")
    assert "ask one question" in bare.stderr


def test_the_version_is_the_installed_one():
    assert subprocess.check_output([*MOOT, "--version"], text=True) == f"moot {version('moot')}\n"


def test_a_service_imports_only_what_it_uses():
    code = "import moot.hosting, moot_services.aggregator.service, moot_services.planner.service"
    heavy = {"litellm", "sympy", "fastapi", "numpy", "onnxruntime", "xllamacpp", "mcp", "pint"}
    assert not imported_by(sys.executable, "-c", code) & heavy
