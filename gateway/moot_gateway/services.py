"""Which services are running, and how much work each has: `/v1/services`."""

import asyncio
from collections import Counter
from functools import partial
from typing import Literal

from fastapi import APIRouter
from nats.js.api import ConsumerInfo
from pydantic import BaseModel, Field

from moot_gateway.desk import Calling
from moot_runtime.host import Host
from moot_runtime.log import topology
from moot_runtime.log.requests import request

router = APIRouter(prefix="/v1/services")

_TIMERS = {"gateway_asked", "gateway_ended", "aggregator_planned", "planner_held"}
"""These consumers hold messages until a time comes, so what they hold is not work."""


class ServiceStatus(BaseModel):
    name: str
    description: str | None = Field(description="What a running branch offers")
    replicas: int = Field(description="0 if it has stopped")
    waiting: int = Field(description="Messages that no replica has taken")
    working: int = Field(description="Messages that are taken and not yet done")


class ServiceList(BaseModel):
    object: Literal["list"] = "list"
    data: list[ServiceStatus]


@router.get("")
async def list_services(caller: Calling) -> ServiceList:
    return await statuses(caller.desk.host)


async def statuses(host: Host) -> ServiceList:
    offers, replicas = await host.roster.offers(), await host.roster.replicas()
    streams = await asyncio.gather(_consumers(host, topology.RUNS), _consumers(host, topology.JOBS))
    waiting, working = Counter[str](), Counter[str]()
    for consumer in (each for stream in streams for each in stream):
        if consumer.config.durable_name:
            waiting[_service_of(consumer.name)] += consumer.num_pending or 0
            working[_service_of(consumer.name)] += consumer.num_ack_pending or 0
    # An expert's consumer outlives its place in the settings.
    known = {name for name in waiting if waiting[name] or not name.startswith("expert.")}
    known |= {*replicas, *(f"expert.{name}" for name in host.settings.enabled_experts)}
    return ServiceList(
        data=[
            ServiceStatus(
                name=name,
                description=offers[name].description if name in offers else None,
                replicas=replicas[name],
                waiting=waiting[name],
                working=working[name],
            )
            for name in sorted(known)
        ]
    )


async def _consumers(host: Host, stream: str) -> list[ConsumerInfo]:
    """Asked for one by one: to list them all, the server would count every run that waits to expire."""
    names = (await request(host.connection, f"$JS.API.CONSUMER.NAMES.{stream}", b""))["consumers"] or ()
    describe = partial(host.connection.jetstream().consumer_info, stream)
    return list(await asyncio.gather(*(describe(name) for name in names if name not in _TIMERS)))


def _service_of(consumer: str) -> str:
    """A consumer is named `<service>_<stage>`, with `_` for the dot in an expert's name."""
    name = consumer.rpartition("_")[0]
    return name.replace("_", ".", 1) if name.startswith("expert_") else name
