"""Reads `moot.toml` and the environment variables that override it."""

import os
import tomllib
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from moot_runtime.errors import SetupError, describe
from moot_runtime.settings.schema import Settings


def load(environ: Mapping[str, str] = os.environ) -> Settings:
    path = Path(environ.get("MOOT_CONFIG") or "moot.toml")
    written = _read(path) if environ.get("MOOT_CONFIG") or path.exists() else {}
    experts = tomllib.loads(files(__package__).joinpath("experts.toml").read_text("utf-8"))
    data = _overlay({"experts": experts, "models": {"default": {}}}, written)
    try:
        settings = Settings.model_validate(_overlay(data, _from_environment(environ)))
    except ValidationError as error:
        source = f"{path} or the MOOT_* variables" if written else "the MOOT_* variables"
        raise SetupError(f"Bad setting in {source}: {describe(error)}") from None
    return settings.model_copy(update={"data_dir": settings.data_dir.expanduser().resolve()})


def _read(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except UnicodeError as error:
        raise SetupError(f"Cannot read {path}: TOML must be saved as UTF-8 ({error}).") from None
    except OSError as error:
        raise SetupError(f"Cannot read {path}: {error.strerror}.") from None
    except tomllib.TOMLDecodeError as error:
        hint = " Text needs quotes around it." if str(error).startswith("Invalid value") else ""
        raise SetupError(f"Cannot read {path}: {error}.{hint}") from None


def _overlay(base: Any, over: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(over, dict)):
        return over
    return base | {key: _overlay(base.get(key), value) for key, value in over.items()}


def _from_environment(environ: Mapping[str, str]) -> dict[str, Any]:
    def given(**variables: str) -> dict[str, Any]:
        return {key: environ[name] for key, name in variables.items() if environ.get(name)}

    data = given(data_dir="MOOT_DATA_DIR", url="MOOT_URL", nats_url="MOOT_NATS_URL")
    data |= given(chroma_url="MOOT_CHROMA_URL", neo4j_url="MOOT_NEO4J_URL", searxng_url="MOOT_SEARXNG_URL")
    data |= given(experts_on_demand="MOOT_EXPERTS_ON_DEMAND")
    if model := given(name="MOOT_MODEL", api_base="MOOT_API_BASE"):
        data["models"] = {"default": model}
    if keys := environ.get("MOOT_API_KEYS"):
        data["api_keys"] = [entry.strip().split(":", 1) for entry in keys.strip(", ").split(",")]
        if any(len(pair) != 2 for pair in data["api_keys"]):
            raise SetupError("MOOT_API_KEYS must look like owner:secret,owner:secret.")
    return data
