#!/bin/sh
# Puts OpenAI's Node SDK into the given folder, whole or not at all. It needs Node.js 26.
set -eu
target=$1

work=$(mktemp -d "$target.XXXXXX")
trap 'rm -rf "$work"' EXIT
npm install --silent --ignore-scripts --no-audit --no-fund --prefix "$work/sdk" openai@7.83.0
mv "$work/sdk" "$target"
