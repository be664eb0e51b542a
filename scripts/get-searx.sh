#!/bin/sh
# Unpacks Debian's searx, SearXNG's parent, into the given folder for the tests. Run it as FOLDER/run.
set -eu
command -v apt-get >/dev/null || { echo "Without apt-get there is no searx, so its test is skipped."; exit; }
target=$(realpath -m "$1")

. "$(dirname "$0")/apt.sh"
mkdir -p "$(dirname "$target")"
work=$(mktemp -d "$target.XXXXXX")
trap 'rm -rf "$work"' EXIT
if apt update --error-on=any && ! apt install --simulate searx >/dev/null 2>&1; then
    echo "This distribution has no searx package, so its test is skipped."
    exit
fi
unpack searx python3-searx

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
