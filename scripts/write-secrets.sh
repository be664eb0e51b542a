#!/bin/sh
# Adds a random secret to the given file for each name that it lacks. What is there is never changed.
set -eu
file=$1
shift

umask 077
mkdir -p "$(dirname "$file")"
touch "$file"
for name; do
    grep -q "^$name=" "$file" && continue
    secret=$(od -An -N24 -tx1 /dev/urandom | tr -d ' \n')
    [ "$name" = MOOT_API_KEYS ] && secret=admin:$secret
    [ -z "$(tail -c 1 "$file")" ] || echo >>"$file"
    echo "$name=$secret" >>"$file"
    echo "Wrote $name to $file"
done
