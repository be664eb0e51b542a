"""A real Bolt server: the Neo4j at MOOT_TEST_NEO4J_URL, or else ArcadeDB with its Bolt plug-in."""

import atexit
import contextlib
import os
import secrets
import socket
import subprocess
import sys
import time
from pathlib import Path

from filelock import FileLock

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


def free_port(port=0):
    """It refuses connections until a server listens on it, and Linux gives it to nobody else meanwhile."""
    holder = socket.socket()
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", port))
    port = holder.getsockname()[1]
    if sys.platform == "linux":
        atexit.register(holder.close)
    else:  # No server could bind beside it.
        holder.close()
    return port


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
