#!/bin/sh
# Puts OpenAI's Node SDK into the given folder, whole or not at all. Version 7 would need Node 22.
set -eu
target=$1

work=$(mktemp -d "$target.XXXXXX")
trap 'rm -rf "$work"' EXIT
npm install --silent --ignore-scripts --no-audit --no-fund --prefix "$work/sdk" openai@6.30.1
mv "$work/sdk" "$target"
