"""A real Kubernetes API server on loopback. With no kubelet and no controllers, it runs nothing."""

import contextlib
import secrets
import ssl
import subprocess
import time

import httpx
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.deploy.rendering import tool
from tests.support.ports import free_port


@contextlib.contextmanager
def api_server(folder):
    """Yields a client with every right."""
    store, peer, port, token = (
        f"http://127.0.0.1:{free_port()}",
        free_port(),
        free_port(),
        secrets.token_hex(),
    )
    (folder / "tokens").write_text(f"{token},admin,1,system:masters\n")
    form = (
        serialization.Encoding.PEM,
        serialization.PrivateFormat.TraditionalOpenSSL,
        serialization.NoEncryption(),
    )
    (folder / "key").write_bytes(ec.generate_private_key(ec.SECP256R1()).private_bytes(*form))
    etcd = [tool("etcd"), f"--listen-client-urls={store}", f"--advertise-client-urls={store}"]
    etcd += [f"--listen-peer-urls=http://127.0.0.1:{peer}"]
    api = [tool("kube-apiserver"), f"--etcd-servers={store}", f"--secure-port={port}", "--cert-dir=."]
    api += ["--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none"]
    api += [
        "--token-auth-file=tokens",
        "--service-cluster-ip-range=10.0.0.0/24",
        "--service-account-issuer=test",
    ]
    api += ["--service-account-key-file=key", "--service-account-signing-key-file=key"]
    with contextlib.ExitStack() as stack:
        log = stack.enter_context((folder / "log").open("wb"))
        for command in (etcd, api):
            process = stack.enter_context(subprocess.Popen(command, cwd=folder, stdout=log, stderr=log))
            stack.callback(process.kill)
        give_up = time.monotonic() + 120
        while True:
            assert process.poll() is None and time.monotonic() < give_up, (folder / "log").read_text()[-2000:]
            time.sleep(0.3)
            with contextlib.suppress(OSError, httpx.TransportError), _client(folder, port, token) as client:
                if client.get("/readyz").is_success:
                    break
        yield stack.enter_context(_client(folder, port, token))


def _client(folder, port, token):
    return httpx.Client(
        base_url=f"https://127.0.0.1:{port}",
        headers={"Authorization": f"Bearer {token}"},
        verify=ssl.create_default_context(cafile=folder / "apiserver.crt"),
        trust_env=False,
        timeout=60,
    )


def create(client, body, **parameters):
    """An unknown field is an error."""
    version, kind = body["apiVersion"], body["kind"].lower()
    namespace = body["metadata"].get("namespace")
    path = [
        f"apis/{version}" if "/" in version else "api/v1",
        *([f"namespaces/{namespace}"] if namespace else []),
    ]
    plural = {"networkpolicy": "networkpolicies", "ingress": "ingresses"}.get(kind, f"{kind}s")
    return client.post(
        "/".join(["", *path, plural]), json=body, params={"fieldValidation": "Strict", **parameters}
    )
