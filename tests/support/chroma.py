"""A real Chroma server on a free loopback port."""

import contextlib
import os
import signal
import subprocess
import sys
import time

import httpx

from tests.support.ports import free_port

# What the `chroma` command runs, less the second that it spends importing the Python client.
_CHROMA = "import sys, chromadb_rust_bindings as chroma; chroma.cli(['chroma', *sys.argv[1:]])"


class ChromaServer:
    """`with ChromaServer(folder) as server`. After `stop()`, `start()` brings back its port and its data."""

    def __init__(self, folder):
        self.folder = folder
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        self.folder.mkdir(parents=True, exist_ok=True)
        log = self.folder / "server.log"
        place = ["--path", str(self.folder / "data"), "--host", "127.0.0.1", "--port", str(self.port)]
        with log.open("wb") as output:
            self.process = subprocess.Popen(
                [sys.executable, "-c", _CHROMA, "run", *place], cwd=self.folder, stdout=output, stderr=output
            )
        give_up = time.monotonic() + 90
        with httpx.Client(trust_env=False) as http:
            while self.process.poll() is None and time.monotonic() < give_up:
                with contextlib.suppress(httpx.TransportError):
                    if http.get(f"{self.url}/api/v2/heartbeat").is_success:
                        return
                time.sleep(0.05)
        self.stop()
        raise AssertionError(f"Chroma did not start: {log.read_text()}")

    def stop(self):
        self.process.kill()
        self.process.wait()

    @contextlib.contextmanager
    def hung(self):
        """It accepts connections and never replies."""
        self.process.send_signal(signal.SIGSTOP)
        os.waitpid(self.process.pid, os.WUNTRACED)  # Its threads run on for a moment.
        try:
            yield
        finally:
            self.process.send_signal(signal.SIGCONT)
