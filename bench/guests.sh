# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-or-later
# Unless this machine is x86-64, gets x86-64 programs into build/sysroot-x86_64, and a compiler.
# Sourced after scripts/common.sh.
# shellcheck disable=SC2046,SC2154 # one word for each package; common.sh sets root and build

if [ "$HOSTTYPE" != x86_64 ]; then
    install_packages guests
    "$root/scripts/sysroot" "$build/sysroot-x86_64" bookworm amd64 \
        $(packages_in bench sysroot-x86_64) || exit
fi
