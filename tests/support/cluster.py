"""Three nats-servers on loopback."""

import asyncio
import contextlib
import json

import nats

from moot.bus import find_program
from moot_runtime.log.topology import RUNS
from tests.support.deployment import eventually
from tests.support.ports import free_port


class Cluster:
    def __init__(self, folder):
        self._folder = folder
        ports = [free_port() for _ in range(6)]
        self._ports = {f"n{n}": (ports[n], ports[n + 3]) for n in range(3)}
        self._servers = {}
        self.url = ",".join(f"nats://127.0.0.1:{port}" for port in ports[:3])

    async def __aenter__(self):
        await asyncio.gather(*map(self.start, self._ports))

        async def quiet(_):
            pass

        self.connection = await nats.connect(self.url.split(","), error_cb=quiet, max_reconnect_attempts=-1)
        await self._ask(self.connection.jetstream(timeout=1).account_info)
        return self

    async def __aexit__(self, *_):
        await self.connection.close()
        await asyncio.gather(*map(self.kill, list(self._servers)))

    async def start(self, name):
        port, route = self._ports[name]
        routes = [f"nats://127.0.0.1:{other}" for _, other in self._ports.values()]
        config = {
            "server_name": name,
            "listen": f"127.0.0.1:{port}",
            "log_file": str(self._folder / f"{name}.log"),
            "jetstream": {"store_dir": str(self._folder / name)},
            "cluster": {"name": "moot", "listen": f"127.0.0.1:{route}", "routes": routes},
        }
        (self._folder / f"{name}.json").write_text(json.dumps(config, indent=1))
        self._servers[name] = await asyncio.create_subprocess_exec(
            find_program(), "--config", self._folder / f"{name}.json"
        )

    async def kill(self, name):
        server = self._servers.pop(name)
        server.kill()
        await server.wait()

    async def run_log(self, **options):
        """The stream's info, once it has a leader and every replica has caught up."""

        async def whole():
            info = await self.connection.jetstream(timeout=2).stream_info(RUNS, **options)
            return info.cluster.leader and all(each.current for each in info.cluster.replicas) and info

        return await self._ask(whole)

    async def _ask(self, question):
        async def answered():
            with contextlib.suppress(nats.errors.Error):
                return await question()

        return await eventually(answered, 120)
