"""Finds the services: each folder of `moot_services` is one, and each expert in the settings."""

import importlib
from collections.abc import Sequence
from pathlib import Path

import moot_services
from moot_runtime.embeddings import Embedder
from moot_runtime.errors import SetupError
from moot_runtime.host import Host
from moot_runtime.node import Claimant, Resources, Service
from moot_runtime.settings import Settings

GATEWAY = "gateway"


def names(settings: Settings) -> list[str]:
    folders = [name for name in _folders_with("service") if name != "expert"]
    return [GATEWAY, *folders, *(f"expert.{name}" for name in settings.enabled_experts)]


def check(settings: Settings, name: str) -> None:
    if name not in names(settings):
        raise SetupError(f"There is no service {name!r}. There are: {', '.join(names(settings))}.")


def build(host: Host, wanted: Sequence[str], embedder: Embedder) -> list[Service]:
    """Imports only the services that are wanted."""
    resources = Resources(
        host.settings, embedder, host.roster, _claimants, host.calls, host.models, host.connection
    )
    services = []
    for name in wanted:
        if name == GATEWAY:
            services.append(importlib.import_module("moot_gateway.timers").build(host.archive))
        else:
            module = importlib.import_module(f"moot_services.{name.partition('.')[0]}.service")
            services.append(module.build(name, resources))
    return services


def _claimants() -> dict[str, Claimant]:
    return {
        name: importlib.import_module(f"moot_services.{name}.claim").claim for name in _folders_with("claim")
    }


def _folders_with(module: str) -> list[str]:
    return sorted(path.parent.name for path in Path(moot_services.__file__).parent.glob(f"*/{module}.py"))
