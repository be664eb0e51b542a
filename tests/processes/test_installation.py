"""Moot installed outside its checkout."""

import asyncio
import subprocess
import sys
from pathlib import Path

import pytest

from moot.bus import find_program

ROOT = Path(__file__).parents[2]
UV = str(Path(sys.executable).with_name("uv"))


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
async def test_ask_works_once_installed(moot, tmp_path, source):
    if source == "wheel":
        run(UV, "build", "--wheel", "--out-dir", tmp_path, ROOT)
        [package] = tmp_path.glob("*.whl")
    elif (ROOT / ".git").exists():
        package = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("not a git checkout")
    venv = tmp_path / "venv"
    run(UV, "venv", "--python", sys.executable, venv)
    run(UV, "pip", "install", "--python", venv, "--constraints", ROOT / "requirements.txt", package)
    (venv / "bin" / "nats-server").symlink_to(find_program())
    question = "Who wrote Emma? What is 17% of 240?"
    answer = await asyncio.to_thread(
        run, venv / "bin" / "moot", "ask", question, env=moot.environ(), cwd=tmp_path
    )
    assert "A scripted answer." in answer
    assert "40.8" in answer
