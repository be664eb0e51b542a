"""The real model, served once for every side: the one at MOOT_API_BASE, or else the default."""

import contextlib
import os
import tempfile
from collections.abc import AsyncIterator
from pathlib import Path

from moot.downloads import fetch_models
from moot_runtime import settings
from moot_runtime.local.server import LocalServer


@contextlib.asynccontextmanager
async def model() -> AsyncIterator[dict]:
    """Yields its `[models.default]` table. Its key is put in MODEL_KEY."""
    named = settings.load({k: v for k, v in os.environ.items() if k in ("MOOT_MODEL", "MOOT_API_BASE")})
    default = named.model("default")
    table = {"name": default.name, "api_base": default.api_base, "api_key_env": "MODEL_KEY"}
    os.environ["MODEL_KEY"] = os.getenv("OPENAI_API_KEY", "none")
    if not default.local_source:
        if not (default.api_base and default.name.startswith("openai/")):
            raise SystemExit("The benchmark needs MOOT_MODEL=openai/NAME with MOOT_API_BASE, or neither.")
        yield table
        return
    fetch_models(named)
    with tempfile.TemporaryDirectory() as folder:
        server = LocalServer(default.local_source, default.assumed_context, default.slots, Path(folder))
        try:
            address = await server.address()
            os.environ["MODEL_KEY"] = address["api_key"]
            yield table | {
                "name": "openai/default",
                "api_base": address["api_base"],
                "concurrency": default.slots,
            }
        finally:
            await server.stop()


def client_options(table: dict) -> dict:
    """For httpx, to reach the model itself. llama.cpp may close a connection just as it is used again."""
    headers = {"Authorization": f"Bearer {os.environ['MODEL_KEY']}", "Connection": "close"}
    return {"base_url": table["api_base"].removesuffix("/v1"), "headers": headers, "timeout": 3600}
