"""A real Bolt server: the Neo4j at MOOT_TEST_NEO4J_URL, or else ArcadeDB with its Bolt plug-in."""

import contextlib
import os
import secrets
import subprocess
import sys
import time
from pathlib import Path

from filelock import FileLock

from tests.support.ports import free_port

_SCRIPT = Path(__file__).parents[2] / "scripts" / "get-graph-test-tools.sh"


def tool(name):
    """The folder of a program, which is fetched the first time."""
    folder = Path(sys.prefix) / name
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            subprocess.run(
                ["sh", _SCRIPT, name, folder], check=True, env=os.environ | {"PYTHON": sys.executable}
            )
    return folder


@contextlib.contextmanager
def bolt_server(folder):
    """Gives its URL, with the credentials."""
    if url := os.environ.get("MOOT_TEST_NEO4J_URL"):
        yield url
        return
    home, port, password = tool("arcadedb") / "arcadedb_embedded", free_port(), secrets.token_hex(8)
    options = {
        "server.rootPath": folder,
        "server.rootPassword": password,
        "server.httpIncomingHost": "127.0.0.1",
        "server.httpIncomingPort": free_port(),
        "server.plugins": "Bolt:com.arcadedb.bolt.BoltProtocolPlugin",
        "server.defaultDatabases": "moot[root]",
        "bolt.host": "127.0.0.1",
        "bolt.port": port,
    }
    command = [home / "jre/bin/java", "-XX:TieredStopAtLevel=1", "-Xmx2g", "-cp", home / "jars/*"]
    command += [f"-Darcadedb.{name}={value}" for name, value in options.items()]
    log = folder / "server.txt"
    with (
        log.open("wb") as output,
        subprocess.Popen(
            [*command, "com.arcadedb.server.ArcadeDBServer"], cwd=folder, stdout=output, stderr=output
        ) as server,
    ):
        try:
            give_up = time.monotonic() + 120
            while "ArcadeDB Server started" not in log.read_text():
                assert server.poll() is None and time.monotonic() < give_up, log.read_text()
                time.sleep(0.05)
            yield f"bolt://root:{password}@127.0.0.1:{port}/moot"
        finally:
            server.kill()
