"""NATS, its streams, and who is working on it."""

import asyncio
from collections import defaultdict
from dataclasses import replace

from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.js import api

from moot import catalogue, joining
from moot.bus import find_program
from moot.doctor.findings import Check, Finding, fail, ok, warn
from moot_contracts import subjects
from moot_contracts.hints import Presence
from moot_runtime.errors import SetupError, Unreachable
from moot_runtime.log.topology import BODIES_STREAM, RUNS
from moot_runtime.settings import Settings

_OLDEST = (2, 9)
_ROLL_CALL_SECONDS = 1.5
_NEARLY_FULL, _FULL = 0.75, 0.9
_ESSENTIAL = ("gateway", "planner", "aggregator", "thinking", "merger", "critic")


async def check(settings: Settings) -> Check:
    if not (url := joining.bus_of(settings)):
        try:
            yield ok(f"No server is running. `moot serve` will start {find_program()}.")
        except SetupError as error:
            yield fail(error, "Install it, or set MOOT_NATS_URL.")
        return
    try:
        async with joining.visit(url) as connection:
            async for finding in _connected(connection, settings):
                yield finding
    except Unreachable as error:
        yield fail(error, _fix(str(error).lower()))


def _fix(said: str) -> str:
    if "authorization" in said:
        return "Correct the login in MOOT_NATS_URL: nats://USER:PASSWORD@HOST:4222."
    if "unavailable" in said or "no responders" in said:
        return "Start nats-server with --jetstream. A cluster needs most of its nodes up."
    return "Start nats-server, or correct MOOT_NATS_URL."


async def _connected(connection: Client, settings: Settings) -> Check:
    version, js = connection.connected_server_version, connection.jetstream()
    if (version.major, version.minor) < _OLDEST:
        yield fail(f"nats-server {version.major}.{version.minor} is too old.", "Install 2.9 or newer.")
        return
    await js.account_info()
    yield ok(f"nats-server {version.major}.{version.minor}.{version.patch}, with JetStream")
    streams = {name: s for s in await js.streams_info() if "MOOT_" in (name := s.config.name or "")}
    for finding in _store(streams, settings) if streams else ():
        yield finding
    consumers = await js.consumers_info(RUNS) if RUNS in streams else []
    for finding in _workers(await _roll_call(connection), consumers, settings):
        yield replace(finding, subject="services")


def _store(streams: dict[str, api.StreamInfo], settings: Settings) -> list[Finding]:
    found, store = [], settings.store
    if few := [name for name, s in streams.items() if (s.config.num_replicas or 1) < store.replicas]:
        text = f"{', '.join(few)}: fewer copies than store.replicas = {store.replicas}."
        found.append(warn(text, "Restart the gateway and the cache, which apply that setting."))
    peers = (peer for s in streams.values() if s.cluster for peer in s.cluster.replicas or ())
    if behind := sorted({peer.name or "" for peer in peers if peer.offline or not peer.current}):
        text = f"The copies on {', '.join(behind)} are offline or behind."
        found.append(warn(text, "Start that node, or let it catch up, before another stops."))
    used = sum(streams[name].state.bytes for name in (RUNS, BODIES_STREAM) if name in streams)
    text = f"The run log uses {used / store.max_bytes:.0%} of store.max_bytes"
    if used < _NEARLY_FULL * store.max_bytes:
        return [*found, ok(text)]
    level = fail if used >= _FULL * store.max_bytes else warn
    fix = "Erase runs, raise store.max_bytes or lower store.retention_days."
    return [*found, level(f"{text}. New runs are refused from {_FULL:.0%}.", fix)]


async def _roll_call(connection: Client) -> dict[str, set[str]]:
    replicas: dict[str, set[str]] = defaultdict(set)

    async def hear(message: Msg) -> None:
        if not (presence := Presence.model_validate_json(message.data)).leaving:
            replicas[presence.service].add(presence.replica)

    await connection.subscribe(subjects.ROSTER, cb=hear)
    await connection.publish(subjects.ROLL_CALL)
    await asyncio.sleep(_ROLL_CALL_SECONDS)
    return dict(replicas)


def _workers(
    live: dict[str, set[str]], consumers: list[api.ConsumerInfo], settings: Settings
) -> list[Finding]:
    running = [name + (f" ×{len(live[name])}" if len(live[name]) > 1 else "") for name in sorted(live)]
    found = [ok(f"Running: {', '.join(running)}")] if live else []
    has_expert = any(name.startswith("expert.") for name in live)
    for name in catalogue.names(settings):
        if name in live or (name == "cache" and not settings.cache.enabled):
            continue
        own = (c for c in consumers if c.name.rpartition("_")[0] == name.replace(".", "_"))
        waiting = sum((c.num_pending or 0) + (c.num_ack_pending or 0) for c in own)
        text = f"{name} has no live worker" + (f"; messages waiting: {waiting}." if waiting else ".")
        fix = f"Run `moot service {name}`, or read the log of its container."
        expert = name.startswith("expert.")
        if expert and settings.experts_on_demand:
            fix = "Unless it is starting now, see that the autoscaler watches it."
            found.append(warn(text, fix) if waiting else ok(f"{name} sleeps until it is needed"))
        elif name in _ESSENTIAL or (expert and not has_expert):
            found.append(fail(text, fix))
        else:
            found.append(warn(f"{text} Moot goes on without it.", fix))
    return found
