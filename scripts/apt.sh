# For scripts that have set $work to a temporary folder. With package lists of their own they need no
# root, install nothing and start no system service.

apt() {
    mkdir -p "$work/lists/partial" "$work/archives/partial"
    apt-get -qq -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work" -o Debug::NoLocking=1 \
        -o "APT::Sandbox::User=$(id -un)" "$@"
}

# Unpacks the packages into $work/root, with what they depend on and the system lacks.
unpack() {
    echo "Fetching $1 with apt-get"
    apt update || echo "Some package lists could not be fetched; trying with the rest."
    apt install --download-only --reinstall --no-install-recommends "$@"
    find "$work/archives" -name '*.deb' -exec dpkg -x {} "$work/root" \;
}
