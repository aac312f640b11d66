# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-or-later
# What the scripts share. Sourcing it starts no process, so launchers stay quick.

case ${BASH_SOURCE[0]} in
/*) root=${BASH_SOURCE[0]%/*}/.. ;;
*/*) root=$PWD/${BASH_SOURCE[0]%/*}/.. ;;
*) root=$PWD/.. ;;
esac
build=${LID_BUILD:-$root/build}

die() {
    echo "qemu-lid: $*" >&2
    exit 1
}

as_root() {
    if [ "$EUID" = 0 ]; then "$@"; else sudo "$@"; fi
}

# Prints the packages in the named lists of scripts/packages/.
packages_in() {
    local list
    for list; do
        sed 's/#.*//' "$root/scripts/packages/$list"
    done | xargs
}

# Installs whatever is missing from the named lists of scripts/packages/.
install_packages() {
    local package missing=()
    if ! command -v apt-get >/dev/null; then
        echo "qemu-lid: no apt here; this needs your equivalents of: $(packages_in "$@")" >&2
        return
    fi
    local installed
    installed=$'\n'$(dpkg-query -W -f '${db:Status-Status} ${Package}\n')$'\n'
    for package in $(packages_in "$@"); do
        [[ $installed == *$'\n'"installed $package"$'\n'* ]] || missing+=("$package")
    done
    if [ ${#missing[@]} -gt 0 ]; then
        echo "qemu-lid: installing ${missing[*]}" >&2
        as_root apt-get -qq update >&2 || true
        as_root env DEBIAN_FRONTEND=noninteractive \
            apt-get -qq install -y --no-install-recommends "${missing[@]}" >&2 </dev/null ||
            die "cannot install ${missing[*]}"
    fi
}

# Builds the variant $1 unless $2, its directory, is newer than every source.
ensure_built() {
    local changed=yes log
    if [ -e "$2/built" ] && [ -e "$2/qemu-x86_64" ]; then
        changed=$(cd "$root" && find meson.build meson_options.txt qemu lid lidc libs linux-user \
            packaging target tcg tools VERSION -newer "$2/built" -print -quit 2>/dev/null)
    fi
    [ -n "$changed" ] || return 0
    # The guest's input and output are not the build's, so only a terminal sees its progress.
    if [ -t 2 ]; then
        "$root/scripts/build" "$1" >&2 </dev/null || exit
    elif ! log=$("$root/scripts/build" "$1" 2>&1 </dev/null); then
        die "the build failed:"$'\n'"$log"
    fi
}

# Makes build/venv, with the tools in scripts/requirements.txt.
ensure_venv() {
    local wanted=$root/scripts/requirements.txt
    if ! cmp -s "$wanted" "$build/venv/requirements.txt"; then
        { python3 -m venv "$build/venv" && "$build/venv/bin/pip" install -q -r "$wanted"; } >&2 ||
            die "cannot install the Python tools in $wanted"
        cp "$wanted" "$build/venv/"
    fi
}
