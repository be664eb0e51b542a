"""Drives runs through separate processes on a three-node cluster, while it breaks them: `make chaos`.

Every service has two replicas. Workers, gateways and the stream's leader are killed, a worker is paused past
its ack wait, and every service is restarted. Each accepted run must then have exactly one ending, with the
right answer. The seed fixes the questions and the order of the faults; timing is the machine's.
"""

import argparse
import asyncio
import contextlib
import random
import re
import signal
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import httpx

from moot import catalogue
from moot_contracts import subjects
from moot_contracts.messages import Ended
from tests.support.chroma import ChromaServer
from tests.support.cluster import Cluster
from tests.support.deployment import Deployment
from tests.support.library import upload
from tests.support.model_server import ModelServer, Say

ACK_WAIT = 3
CLIENTS = 16
SOURCES = {"leave.md": "# Leave\n\nStaff get 28 days of paid leave.", "a.csv": "Checkout,depends on,Ledger"}
KINDS = {
    # The service that a kind of question needs: its mode, its text and what its answer must hold.
    "expert.general": lambda n: ("auto", f"Tell me about ticket T{n}", f"T{n}."),
    "critic": lambda n: ("deep", f"Tell me about ticket T{n}", f"T{n}."),
    "math": lambda n: ("auto", f"What is {n} * 3?", str(n * 3)),
    "tools": lambda n: ("auto", f"Convert {n % 900} km to m", str(n % 900)),
    "research": lambda _: ("auto", "How many days of paid leave do staff get?", "28"),
    "graph": lambda _: ("auto", "What does Checkout depend on?", "Ledger"),
}


def echo(call):
    ticket = re.search(r"T\d+", " ".join(turn["content"] for turn in call.body["messages"]))
    text = f"It is about {ticket[0]}." if ticket else "Staff get 28 days of paid leave."
    return Say(text, pace=0.03, logprob=-3 if ticket and ticket[0].endswith("7") else -0.05)


class Fleet:
    def __init__(self, moot: Deployment, cluster: Cluster, names: list[str], seed: int) -> None:
        self.moot, self.cluster, self.random = moot, cluster, random.Random(seed)
        self.replicas = [(name, number) for name in names for number in range(2)]
        self.processes: dict[tuple[str, int], asyncio.subprocess.Process] = {}
        self.gateways: dict[tuple[str, int], str] = {}
        self.faults: Counter[str] = Counter()

    async def start(self, replica: tuple[str, int]) -> None:
        self.processes[replica] = await self.moot.spawn("service", replica[0], "--port", "0", "--wait")
        if replica[0] == "gateway":
            self.gateways[replica] = self.moot.url

    async def replace(self, replica: tuple[str, int], how: signal.Signals) -> None:
        self.faults[f"{how.name} of a {'gateway' if replica[0] == 'gateway' else 'worker'}"] += 1
        self.processes[replica].send_signal(how)
        await self.processes[replica].wait()
        await self.start(replica)

    async def pause(self, replica: tuple[str, int]) -> None:
        self.faults["pause past the ack wait"] += 1
        self.processes[replica].send_signal(signal.SIGSTOP)
        await asyncio.sleep(1.5 * ACK_WAIT)
        self.processes[replica].send_signal(signal.SIGCONT)

    async def kill_leader(self) -> None:
        self.faults["SIGKILL of the stream's leader"] += 1
        leader = (await self.cluster.run_log()).cluster.leader
        await self.cluster.kill(leader)
        await asyncio.sleep(2)
        await self.cluster.start(leader)

    def schedule(self, restarted: list[str], times: int) -> list:
        workers = [replica for replica in self.replicas if replica[0] != "gateway"]
        experts = [replica for replica in workers if replica[0] == "expert.general"]
        pick = self.random.choice
        faults = [(self.replace, (name, pick((0, 1))), signal.SIGTERM) for name in restarted]
        for time_ in range(times):
            faults += [(self.kill_leader,), (self.replace, ("gateway", pick((0, 1))), signal.SIGKILL)]
            faults += [(self.pause, pick(workers if time_ else experts))]
            faults += [(self.replace, pick(among), signal.SIGKILL) for among in (experts, *[workers] * time_)]
        self.random.shuffle(faults)
        return faults

    async def request(self, method: str, path: str, **options) -> dict:
        """As a careful client does: the same request again, at any gateway, until one takes it."""
        while True:
            with contextlib.suppress(httpx.TransportError):
                url = random.choice(list(self.gateways.values()))
                reply = await self.moot.http.request(method, url + path, **options)
                if reply.status_code not in (429, 503):
                    assert reply.is_success, f"{method} {path}: {reply.text}"
                    return reply.json()
            await asyncio.sleep(0.2)

    async def drive(self, questions: list[tuple[str, str, str]], faults: list) -> dict[str, str]:
        """Each fault has its share of the runs. Returns what each accepted run's answer must hold."""
        accepted, clients = {}, asyncio.Semaphore(CLIENTS)

        async def ask(number: int, delay: float) -> None:
            await asyncio.sleep(delay)
            mode, query, expected = questions[number]
            body = {"query": query, "mode": mode, "wait": number % 2 == 0, "deadline_seconds": 600}
            headers = {
                "Idempotency-Key": str(number),
                "Cache-Control": "no-cache" if number % 5 else "max-age=60",
            }
            async with clients:
                accepted[(await self.request("POST", "/v1/runs", json=body, headers=headers))["id"]] = (
                    expected
                )

        async def inflict(fault, *arguments) -> None:
            await asyncio.sleep(0.7)
            await fault(*arguments)

        for place, fault in enumerate(faults):
            share = range(place, len(questions), len(faults))
            await asyncio.gather(inflict(*fault), *(ask(n, self.random.uniform(0, 2)) for n in share))
        return accepted

    async def audit(self, accepted: dict[str, str]) -> list[str]:
        wrong = []
        for run_id, expected in accepted.items():
            while (state := await self.request("GET", f"/v1/runs/{run_id}"))["status"] == "running":
                assert time.time() < state["deadline"] + 60, f"run {run_id} never ended: {state}"
                await asyncio.sleep(0.2)
            if state["status"] != "completed" or expected not in state["final_answer"].replace(",", ""):
                wrong.append(
                    f"{state['query']}: {state['status']}, {state['final_answer']!r}, {state['error']}"
                )
        stored = (await self.cluster.run_log(subjects_filter=subjects.pattern(Ended.stage))).state.subjects
        endings = {subjects.locate(subject)[0]: count for subject, count in stored.items()}
        return wrong + [
            f"{each} has {endings.get(each, 0)} endings" for each in accepted if endings.get(each) != 1
        ]


async def chaos(moot: Deployment, model: ModelServer, runs: int, seed: int, names: list[str] | None = None):
    """With `names`, the short form: only those services, and each kind of fault once."""
    model.script |= dict.fromkeys(("expert", "merger", "thinking"), echo)
    model.script["judge"] = '{"1": ["general", "code"]}'
    moot.config["experts"] = {name: {"enabled": False} for name in ("writing", "reasoning")}
    moot.config |= {"store": {"replicas": 3}, "delivery": {"ack_wait": ACK_WAIT}}
    async with Cluster(moot.folder) as cluster:
        moot.env["MOOT_NATS_URL"] = cluster.url
        services = names or catalogue.names(moot.settings())
        fleet = Fleet(moot, cluster, services, seed)
        for start in (
            fleet.replicas[:1],
            *(fleet.replicas[n : n + 4] for n in range(1, len(fleet.replicas), 4)),
        ):
            await asyncio.gather(*map(fleet.start, start))
        if "ingest" in services:
            await upload(moot, SOURCES)
        kinds = [kind for name, kind in KINDS.items() if name in services]
        questions = [fleet.random.choice(kinds)(1000 + number) for number in range(runs)]
        accepted = await fleet.drive(
            questions, fleet.schedule(services[-1:] if names else services, 1 if names else 4)
        )
        return len(accepted), await fleet.audit(accepted), fleet.faults


async def main(runs: int, seed: int) -> bool:
    with (
        tempfile.TemporaryDirectory() as folder,
        ModelServer() as model,
        ChromaServer(Path(folder)) as chroma,
    ):
        async with contextlib.aclosing(Deployment(Path(folder), model)) as moot:
            moot.env["MOOT_CHROMA_URL"] = chroma.url
            accepted, wrong, faults = await chaos(moot, model, runs, seed)
    print(*(f"{count} x {fault}" for fault, count in faults.items()), *wrong, sep="\n")
    print(f"{accepted} runs accepted; {len(wrong)} lost, doubled or not answered in full.")
    return accepted == runs and not wrong


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    sys.exit(not asyncio.run(main(arguments.runs, arguments.seed)))
