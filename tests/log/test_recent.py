"""What a process may take on trust about a young run, and when it must read the log instead."""

import time

import pytest

from moot_contracts.messages import Asked, Ended
from moot_contracts.values import Conversation, Run
from moot_runtime.log import topology
from moot_runtime.log.records import Records
from tests.support.deployment import eventually


def asked(run_id, age=0.0, fingerprint=""):
    now = time.time() - age
    run = Run(id=run_id, owner="local", mode="auto", accepted_at=now, deadline=now + 60)
    return Asked(run=run, conversation=Conversation(), fingerprint=fingerprint)


@pytest.fixture
async def log(moot):
    await moot.start_own()
    return moot.host.log


@pytest.fixture
def patient(monkeypatch):
    monkeypatch.setattr("moot_runtime.log.recent._YOUNG_SECONDS", 600)


async def test_it_vouches_only_for_a_run_whose_end_it_would_have_heard(moot, log, patient):
    young, early, ahead = asked("young").run, asked("early", age=300).run, asked("ahead", age=-300).run
    assert [log.recent.vouches_for(run) for run in (young, early, ahead)] == [True, False, False]
    await log.write(Ended(run=young, status="cancelled"))
    await eventually(lambda: not log.recent.vouches_for(young))
    before_the_gap = asked("other").run
    await moot.host.connection.force_reconnect()
    await eventually(lambda: moot.host.connection.stats["reconnects"])
    assert not log.recent.vouches_for(before_the_gap)


async def test_a_write_that_lost_is_never_read_back(log, patient):
    first, second = asked("run", fingerprint="first"), asked("run", fingerprint="second")
    await log.records.put(first.subject, first.model_dump_json().encode())
    assert (await log.write(second)).message == first
    assert await log.get(Asked, "run") == first


async def test_an_erased_run_is_forgotten(moot, log, patient):
    message = asked("run")
    await log.write(message)
    await moot.host.archive.erase(message.run)
    assert await log.get(Asked, "run") is None


async def test_a_quick_run_reads_little_and_leaves_no_timer(moot, model, patient, monkeypatch):
    monkeypatch.setattr("moot_gateway.watching._SILENCE", 600)  # after which the whole run is read
    await moot.start("all", minus=["cache", "research", "graph", "tools", "ingest"])
    await moot.ask("What is 6 * 7?")
    last, reads = Records.last, []
    monkeypatch.setattr(Records, "last", lambda self, subject: reads.append(subject) or last(self, subject))
    state = await moot.ask("What is 6 * 8?")
    assert state["final_answer"].endswith("48")
    assert not [subject for subject in reads if ".planned." in subject or ".result." in subject]

    async def timers():
        infos = await moot.host.connection.jetstream().consumers_info(topology.RUNS)
        return sum(info.num_ack_pending for info in infos if info.name != "gateway_ended")

    await eventually(lambda: is_zero(timers()))


async def is_zero(count):
    return await count == 0
