"""What a kubelet or Compose would run, read from the rendered files."""

import base64
import re
from dataclasses import dataclass, field
from pathlib import Path

from tests.deploy.rendering import of_kind


@dataclass
class Workload:
    name: str
    image: str
    args: list
    env: dict
    hosts: list  # the names that reach it
    mounts: list  # the folders that it has
    files: dict
    probes: list = field(default_factory=list)  # each a command, or a port and a path
    pre_stop: list = field(default_factory=list)


def pod_of(controller):
    return controller["spec"]["template"]["spec"]


def labels_of(controller):
    return controller["spec"]["template"]["metadata"]["labels"]


def from_manifests(objects):
    controllers = of_kind(objects, "Deployment", "StatefulSet").items()
    return [
        _pod(objects, controller, f"{name}-{index}")
        for name, controller in controllers
        for index in range(controller["spec"].get("replicas", 1))
    ]


def _pod(objects, controller, name):
    [container] = pod_of(controller)["containers"]
    env = _environment(objects, container, name)
    ports = {port["name"]: port["containerPort"] for port in container["ports"]}
    gets = [container[f"{kind}Probe"].get("httpGet") for kind in ("startup", "readiness", "liveness")]
    volumes = {volume["name"]: volume for volume in pod_of(controller).get("volumes", ())}
    mounts = {mount["mountPath"]: mount["name"] for mount in container.get("volumeMounts", ())}
    files = {
        f"{path}/{file}": text
        for path, volume in mounts.items()
        if (source := volumes.get(volume, {}).get("configMap"))
        for file, text in of_kind(objects, "ConfigMap")[source["name"]]["data"].items()
    }
    return Workload(
        name,
        container["image"].rpartition("/")[2].partition(":")[0],
        [_expanded(arg, env) for arg in container.get("args", ())],
        env,
        _hosts(objects, controller, name),
        list(mounts),
        files,
        [(ports[get["port"]], get["path"]) for get in gets if get],
        container.get("lifecycle", {}).get("preStop", {}).get("exec", {}).get("command", []),
    )


def _hosts(objects, controller, pod):
    return [
        f"{pod}.{name}" if service["spec"].get("clusterIP") == "None" else name
        for name, service in of_kind(objects, "Service").items()
        if service["spec"]["selector"].items() <= labels_of(controller).items()
    ]


def _environment(objects, container, pod):
    def secret(name):
        data = of_kind(objects, "Secret")[name].get("data") or {}
        return {key: base64.b64decode(value).decode() for key, value in data.items()}

    env = {}
    for source in container.get("envFrom", ()):
        env |= secret(source["secretRef"]["name"])
    for variable in container.get("env", ()):
        match variable:
            case {"value": value}:
                value = _expanded(value, env)
            case {"valueFrom": {"secretKeyRef": {"name": name, "key": key}}}:
                value = secret(name)[key]
            case _:
                assert variable["valueFrom"] == {"fieldRef": {"fieldPath": "metadata.name"}}
                value = pod
        env[variable["name"]] = value
    return env


def _expanded(text, env):
    """A kubelet leaves a name that is not yet defined as it is, which is never what was meant."""
    return re.sub(r"\$\((\w+)\)", lambda found: env[found[1]], text)


def from_compose(config):
    return [_container(name, service) for name, service in config["services"].items()]


def _container(name, service):
    volumes = service.get("volumes", ())
    files = {v["target"]: Path(v["source"]).read_text() for v in volumes if v["type"] == "bind"}
    folders = [v["target"] for v in volumes if v["type"] == "volume"]
    return Workload(
        name,
        service["image"].rpartition("/")[2].partition(":")[0],
        service.get("command") or [],
        service.get("environment", {}),
        [name],
        [*folders, *service.get("tmpfs", ()), *(str(Path(file).parent) for file in files)],
        files,
        [[word.replace("$$", "$") for word in service["healthcheck"]["test"][1:]]],
    )
