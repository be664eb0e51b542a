#!/bin/sh
# Unpacks Debian's searx, SearXNG's parent, into the given folder for the tests. Run it as FOLDER/run.
set -eu
command -v apt-get >/dev/null || { echo "Without apt-get there is no searx, so its test is skipped."; exit; }
target=$(realpath -m "$1")

# From package lists of our own: that needs no root, and installs nothing.
mkdir -p "$(dirname "$target")"
work=$(mktemp -d "$target.XXXXXX")
trap 'rm -rf "$work"' EXIT
mkdir -p "$work/lists/partial" "$work/cache/archives/partial" "$work/root"
set -- -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work/cache" -o "APT::Sandbox::User=$(id -un)" \
    -o Debug::NoLocking=1
if ! apt-get -qq "$@" update --error-on=any; then
    echo "Some package lists could not be fetched; trying with the rest."
elif [ -z "$(apt-cache "$@" search --names-only '^searx$')" ]; then
    echo "This distribution has no searx package, so its test is skipped."
    exit
fi
# Also fetches what it depends on and the system lacks, Debian's Python included.
apt-get -qq "$@" install --download-only --reinstall --no-install-recommends searx python3-searx
for package in "$work"/cache/archives/*.deb; do
    dpkg -x "$package" "$work/root"
done

cat >"$work/root/run" <<'RUN'
#!/bin/sh
root=$(dirname "$0")
python=$root/usr/bin/python3
[ -x "$python" ] || python=/usr/bin/python3
export PYTHONPATH="$root/usr/lib/python3/dist-packages"
export LD_LIBRARY_PATH="$root/usr/lib/$(uname -m)-linux-gnu:$root/lib/$(uname -m)-linux-gnu"
exec "$python" -s "$@"
RUN
chmod +x "$work/root/run"
mv "$work/root" "$target"
