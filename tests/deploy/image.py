"""Follows the Dockerfile with no container engine: its /opt is a folder, and `base` is this machine."""

import json
import os
import re
import shlex
import shutil
import sys
from pathlib import Path
from string import Template

from tests.deploy.rendering import ROOT, run
from tests.deploy.stage import Image


def instructions(target):
    """Those of a stage, after those of the stages that it starts from."""
    stages = {}
    for line in (ROOT / "Dockerfile").read_text().replace("\\\n", "").splitlines():
        verb, _, rest = line.partition(" ")
        if verb == "FROM":
            parent, _, name = rest.split()
            steps = stages[name] = [(verb, parent)] if parent not in stages else list(stages[parent])
        elif verb.isupper():
            steps.append((verb, rest))
    return stages[target]


def build(root, **arguments):
    """Leaves in `root` what the images hold under /opt."""
    env = os.environ | {"PATH": f"{Path(sys.base_prefix) / 'bin'}:{os.environ['PATH']}"}
    for verb, rest in instructions("weights")[len(instructions("base")) :]:
        rest = rest.replace("/opt/", f"{root}/")
        if verb == "WORKDIR":
            folder = Path(rest)
            folder.mkdir(parents=True)
        elif verb in ("ENV", "ARG"):
            env |= _variables(rest, env) | arguments
        elif verb == "COPY":
            _copy(rest.split()[:-1], folder)
        else:
            assert verb == "RUN"
            run("sh", "-c", re.sub(r"^--mount=\S+", "", rest), cwd=folder, env=env)
    shutil.rmtree(folder)


def image(target, root):
    found = Image([], env={"PATH": "/usr/bin:/bin"})
    for verb, rest in instructions(target):
        rest = rest.replace("/opt/", f"{root}/")
        if verb == "ENV":
            found.env |= _variables(rest, found.env)
        elif verb == "CMD":
            found.command = json.loads(rest)
        elif verb == "ENTRYPOINT":
            assert json.loads(rest)[:2] == ["tini", "--"]
            found.entrypoint = json.loads(rest)[2:]
    return found


def _variables(text, env):
    return dict(Template(pair).substitute(env).split("=", 1) for pair in shlex.split(text))


def _copy(names, folder):
    allowed = re.findall(r"^!(.+)", (ROOT / ".dockerignore").read_text(), re.MULTILINE)
    for name in allowed if names == ["."] else names:
        assert name in allowed
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(ROOT / name, folder)
