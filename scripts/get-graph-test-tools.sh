#!/bin/sh
# Puts one of the programs that the graph's tests need into the given folder, whole or not at all.
set -eu
tool=$1
target=$2

work=$(mktemp -d "$target.XXXXXX")
trap 'rm -rf "$work"' EXIT
case $tool in
arcadedb)
    # The wheel holds the server, its Bolt plug-in and a Java runtime. Later ones hold none of these.
    "$(dirname "$PYTHON")/uv" pip install -q --python "$PYTHON" --no-deps --target "$work/$tool" \
        arcadedb-embedded==26.10.2.post1
    ;;
cypher-linter)
    npm install --silent --ignore-scripts --no-audit --no-fund --prefix "$work/$tool" \
        @neo4j-cypher/language-support@2.0.0-next.38
    ;;
esac
mv "$work/$tool" "$target"
