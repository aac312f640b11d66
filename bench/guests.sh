# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-or-later
# Sourced after scripts/common.sh.
# shellcheck disable=SC2046,SC2154 # one word for each package; common.sh sets root and build

# Unless this machine is x86-64, gets a compiler for x86-64, and unpacks the benchmarks' programs
# and those in any lists named into build/sysroot-x86_64.
unpack_guests() {
    [ "$HOSTTYPE" != x86_64 ] || return 0
    install_packages guests
    "$root/scripts/sysroot" "$build/sysroot-x86_64" bookworm amd64 \
        $(packages_in bench sysroot-x86_64 "$@") || exit
}
