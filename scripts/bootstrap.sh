# shellcheck shell=bash disable=SC2154
# Gets Python running; the rest of set-up is in the package. Source it with $root set to the checkout.

# The robot SDK builds PyGObject and loads GStreamer's typelibs, even with its media switched off.
SYSTEM_PACKAGES=(
    ca-certificates curl zstd gcc libc6-dev pkg-config python3-venv python3-dev
    libgirepository1.0-dev libcairo2-dev gir1.2-gstreamer-1.0 gir1.2-gst-plugins-base-1.0
    gstreamer1.0-plugins-base gstreamer1.0-plugins-good libportaudio2 alsa-utils espeak-ng
)

ensure_system_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu. Install your system's equivalents of: $*"
        return
    fi
    local package answer missing=()
    for package in "$@"; do
        dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    local install="apt-get update && apt-get install -y --no-install-recommends ${missing[*]}"
    if ((EUID == 0)); then
        DEBIAN_FRONTEND=noninteractive sh -c "$install" </dev/null
        return
    fi
    echo "These system packages are missing: ${missing[*]}"
    if [[ -t 0 ]] && command -v sudo >/dev/null &&
        read -rp "Install them with sudo? [Y/n] " answer && [[ $answer =~ ^([Yy].*)?$ ]]; then
        sudo sh -c "$install"
    else
        echo "Run this, then start again:"
        echo "    sudo sh -c '$install'"
        exit 1
    fi
}

# uv also fetches a newer Python where the system's is too old, as on JetPack 6.
ensure_uv() {
    uv=$root/.tools/bin/uv
    [[ -x $uv ]] && return
    # -I keeps Python from importing what lies in the current folder.
    python3 -I -m venv --clear "$root/.tools"
    "$root/.tools/bin/python" -I -m pip install --quiet 'uv>=0.13,<0.14' </dev/null
}

ensure_python_environment() {
    local stamp=$root/.venv/installed wanted
    wanted=$({ echo "$root" "${SYSTEM_PACKAGES[@]}"; cat "$root"/{requirements.txt,pyproject.toml}; } | cksum)
    [[ -x $root/.venv/bin/python && -f $stamp && $(<"$stamp") == "$wanted" ]] && return

    ensure_system_packages "${SYSTEM_PACKAGES[@]}"
    echo "Installing the Python packages into $root/.venv"
    ensure_uv
    [[ -x $root/.venv/bin/python ]] || (cd "$root" && "$uv" venv --quiet --clear .venv)
    install_requirements requirements.txt
    # Elsewhere the SDK brings its own GStreamer. Outside the checkout, its own pin holds.
    [[ $(uname) == Linux ]] || (cd / && "$uv" pip install --python "$root/.venv" reachy-mini </dev/null)
    echo "$wanted" >"$stamp"
}

exported_requirements() {
    echo "# Written by scripts/lock.sh from uv.lock."
    (cd "$root" && "$uv" export --quiet --frozen --no-header --no-hashes --no-annotate --no-dev --prune gstreamer-bundle)
}

install_requirements() {
    (cd "$root" && "$uv" pip install --python .venv --compile-bytecode --no-deps -r "$1" </dev/null)
}
