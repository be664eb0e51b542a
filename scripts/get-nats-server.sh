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
    # Unpacked from package lists of our own: that needs no root, and starts no system service.
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    mkdir -p "$work/lists/partial" "$work/cache"
    set -- -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work/cache" -o "APT::Sandbox::User=$(id -un)"
    echo "Fetching nats-server with apt-get"
    apt-get -qq "$@" update || echo "Some package lists could not be fetched; trying with the rest."
    (cd "$work" && apt-get "$@" download nats-server && dpkg -x nats-server_*.deb unpacked)
    cp "$(find "$work/unpacked" -type f -name nats-server -path '*bin/*')" "$target"
else
    echo "Install nats-server 2.9 or newer with your system's package manager, then run make again."
    exit 1
fi
