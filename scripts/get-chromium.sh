#!/bin/sh
# Makes FOLDER/run start a Chromium for the page's tests: the one installed already, else Debian's.
set -eu
. "$(dirname "$0")/apt.sh"
target=$1
work=$(mktemp -d "$PWD/$target.XXXXXX")
trap 'rm -rf "$work"' EXIT
root=$work/root
mkdir "$root"

if found=$(command -v chromium-headless-shell || command -v chromium || command -v google-chrome); then
    ln -s "$found" "$root/run"
elif grep -qs '^ID=debian' /etc/os-release; then
    unpack chromium-headless-shell chromium-common fonts-dejavu-core
    cat >"$root/fonts.conf" <<'FONTS'
<fontconfig>
  <include ignore_missing="yes">/etc/fonts/fonts.conf</include>
  <dir prefix="relative">usr/share/fonts</dir>
  <cachedir prefix="xdg">fontconfig</cachedir>
</fontconfig>
FONTS
    cat >"$root/run" <<'RUN'
#!/bin/sh
root=$(dirname "$0")
libraries=$root/usr/lib/$(uname -m)-linux-gnu
export LD_LIBRARY_PATH="$libraries:$libraries/pulseaudio:$root/lib/$(uname -m)-linux-gnu"
export FONTCONFIG_FILE="$root/fonts.conf"
exec "$root/usr/lib/chromium/chromium-headless-shell" "$@"
RUN
    chmod +x "$root/run"
else
    echo "There is no chromium or google-chrome on the PATH, so the page's browser tests are skipped."
    exit
fi
mv "$root" "$target"
