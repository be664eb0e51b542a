"""The manifests and the Compose file as their own tools render them, from a copy with fresh secrets."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[2]
_TOOLS = Path(sys.prefix) / "deploy-tools/bin"


def tool(name):
    if not (_TOOLS / name).exists():
        pytest.skip(f"{name} is not there; `make test` fetches it where micromamba is installed")
    return str(_TOOLS / name)


def run(*command, **options):
    options.setdefault("env", {"PATH": os.environ["PATH"]})
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def checkout(folder):
    """What a user has before `make up` or `make secrets`."""
    shutil.copytree(ROOT / "deploy", folder / "deploy", ignore=shutil.ignore_patterns("secrets", "*.env"))
    shutil.copytree(ROOT / "scripts", folder / "scripts")
    for name in ("Makefile", "docker-compose.yml"):
        shutil.copy(ROOT / name, folder)
    return folder


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def switch_on_every_component(folder):
    edit(folder / "deploy/k8s/kustomization.yaml", "# - components/", "- components/")
    return folder


def manifests(folder):
    kustomize = tool("kustomize")
    run("make", "secrets", cwd=folder)
    return list(yaml.load_all(run(kustomize, "build", folder / "deploy/k8s"), yaml.CSafeLoader))


def of_kind(objects, *kinds):
    return {each["metadata"]["name"]: each for each in objects if each["kind"] in kinds}


def make_up(folder):
    """Runs `make up` with a `docker` that only notes what it is asked, and returns that."""
    fake = folder / "bin/docker"
    fake.parent.mkdir(exist_ok=True)
    fake.write_text('#!/bin/sh\necho "$@" >>asked\n')
    fake.chmod(0o755)
    run("make", "up", cwd=folder, env={"PATH": f"{fake.parent}:{os.environ['PATH']}"})
    return (folder / "asked").read_text().splitlines()


def compose(folder):
    program = tool("docker-compose")
    make_up(folder)
    return json.loads(run(program, "config", "--format", "json", cwd=folder))
