#!/bin/sh
# For the benchmark: makes `FOLDER/run PROGRAM` start one of Postgres's, the installed one or else Debian's.
set -eu
. "$(dirname "$0")/apt.sh"
target=$1
work=$(mktemp -d "$PWD/$target.XXXXXX")
trap 'rm -rf "$work"' EXIT
mkdir "$work/root"

if found=$(command -v initdb || ls /usr/lib/postgresql/*/bin/initdb 2>/dev/null); then
    ln -s "$(dirname "$(echo "$found" | tail -1)")" "$work/root/programs"
elif command -v apt-get >/dev/null; then
    unpack postgresql
    (cd "$work/root" && ln -s usr/lib/postgresql/*/bin programs)
else
    echo "Install Postgres with your system's package manager, then run make again."
    exit 1
fi
cat >"$work/root/run" <<'RUN'
#!/bin/sh
root=$(dirname "$0")
export LD_LIBRARY_PATH="$root/usr/lib/$(uname -m)-linux-gnu"
program=$1
shift
exec "$root/programs/$program" "$@"
RUN
chmod +x "$work/root/run"
mv "$work/root" "$target"
