#!/bin/sh
# Makes .venv with the given Python, and puts uv in it. uv finds that Python, or else downloads it.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
pinned=$PWD/requirements.txt

# Away from .python-version, which pyenv would refuse if it lacked that version.
(cd "$work" && python3 -m venv . && bin/pip install -q --disable-pip-version-check -c "$pinned" uv)
rm -rf .venv/lib .venv/bin/python*
"$work/bin/uv" venv -q --allow-existing --python "$1" .venv
"$work/bin/uv" pip install -q --python .venv/bin/python -c "$pinned" uv
