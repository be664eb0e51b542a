"""Schemathesis against the gateway's own OpenAPI document. SCHEMATHESIS_EXAMPLES asks for a longer search."""

import asyncio
import os
import sys
from pathlib import Path

import pytest


@pytest.mark.timeout(1800 if os.environ.get("SCHEMATHESIS_EXAMPLES") else 240)
async def test_no_request_gives_a_server_error(moot):
    await moot.start(plus=["ingest", "research", "graph"])
    examples = os.environ.get("SCHEMATHESIS_EXAMPLES")
    search = ["--max-examples", examples] if examples else ["--max-examples", "10", "--phases", "fuzzing"]
    process = await asyncio.create_subprocess_exec(
        *(Path(sys.executable).with_name("schemathesis"), "run", f"{moot.url}/openapi.json", *search),
        *("--checks", "not_a_server_error", "--seed", "1", "--request-timeout", "120", "--no-color"),
        *("--suppress-health-check", "all", "--generation-database", "none"),
        cwd=moot.folder,
        env={name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")},
        stdout=asyncio.subprocess.PIPE,
    )
    output, _ = await process.communicate()
    print(output.decode())
    assert process.returncode == 0
