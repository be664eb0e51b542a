#!/bin/sh
# Puts nats-server at the given path: the one installed already, else Homebrew's or Debian's.
set -eu
target=$1

if found=$(PATH="$PATH:/usr/sbin" command -v nats-server); then
    ln -sf "$found" "$target"
elif command -v brew >/dev/null; then
    brew install nats-server
    ln -sf "$(brew --prefix)/bin/nats-server" "$target"
elif command -v apt-get >/dev/null; then
    . "$(dirname "$0")/apt.sh"
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    unpack nats-server
    cp "$(find "$work/root" -type f -name nats-server -path '*bin/*')" "$target"
else
    echo "Install nats-server 2.9 or newer with your system's package manager, then run make again."
    exit 1
fi
