"""Faults between the command and the gateway, which a real gateway cannot be made to give on cue."""

import asyncio
import json

import httpx
import pytest

from moot.evaluation.errors import Stopped
from moot.evaluation.gateway import ask
from moot.evaluation.results import BARE, Conditions
from moot.evaluation.runner import Runner
from moot_contracts.state import RunState
from moot_runtime.errors import Refused

CONDITIONS = Conditions(model="small", instructions="")
RUNNING = RunState(id="r1", status="running", mode="direct", created_at=0, deadline=9, query="Q", messages=())
ACCEPTED = httpx.Response(202, json=RUNNING.model_dump(mode="json"))


def ended(**changes):
    state = RUNNING.model_dump(mode="json") | {"status": "completed", "final_answer": "a\u2028b"} | changes
    return httpx.Response(200, text=f": hi\n\nevent: ended\r\ndata: {json.dumps({'state': state})}\n\n")


def refusal(status, **headers):
    return httpx.Response(status, json={"error": {"code": "no", "message": "Not now."}}, headers=headers)


def gateway(*replies):
    """A client that gets these replies in turn, and the paths that it asked for."""
    waiting, paths = list(replies), []

    async def handle(request):
        paths.append(request.url.path)
        reply = waiting.pop(0)
        return await reply() if callable(reply) else reply

    return httpx.AsyncClient(transport=httpx.MockTransport(handle), base_url="http://gateway.test"), paths


async def test_a_full_queue_is_waited_out():
    http, _ = gateway(refusal(429, **{"Retry-After": "0"}), ACCEPTED, ended())
    attempt = await ask(http, CONDITIONS, BARE, "Q")
    assert (attempt.text, attempt.failure) == ("a\u2028b", None)


async def test_a_run_whose_events_break_off_is_cancelled_and_can_be_retried():
    http, paths = gateway(ACCEPTED, httpx.Response(200, text="event: planned\ndata: {}\n\n"), ACCEPTED)
    assert (await ask(http, CONDITIONS, BARE, "Q")).retry
    assert paths[-1] == "/v1/runs/r1/cancel"


async def test_a_run_accepted_just_as_the_user_interrupts_is_cancelled():
    async def interrupted():
        asking.cancel()
        await asyncio.sleep(0.01)
        return ACCEPTED

    http, paths = gateway(interrupted, ACCEPTED)
    asking = asyncio.create_task(ask(http, CONDITIONS, BARE, "Q"))
    with pytest.raises(asyncio.CancelledError):
        await asking
    assert paths == ["/v1/runs", "/v1/runs/r1/cancel"]


@pytest.mark.parametrize(("code", "retry"), [("model_unavailable", True), ("deadline_exceeded", False)])
async def test_only_a_passing_cause_is_retried(code, retry):
    http, _ = gateway(
        ACCEPTED, ended(status="failed", final_answer=None, error={"code": code, "message": ""})
    )
    attempt = await ask(http, CONDITIONS, BARE, "Q")
    assert (attempt.failure.code, attempt.retry) == (code, retry)


@pytest.mark.parametrize(
    ("replies", "error", "retries"),
    [
        ([refusal(413), refusal(503), ACCEPTED, ended(), *[refusal(503)] * 6], Stopped, [0, 0, 1, 1, 1]),
        ([ACCEPTED, ended(), refusal(401)], Refused, [0]),
    ],
)
async def test_a_lasting_outage_or_a_refused_key_stops_the_evaluation(replies, error, retries):
    recorded = []

    async def record(attempt):
        recorded.append(attempt.retry)

    with pytest.raises(error, match="Not now"):
        await Runner(gateway(*replies)[0], CONDITIONS, pauses=[0]).run([(BARE, "Q")] * 9, 1, record)
    assert recorded == retries
