# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-or-later
# Bash completion for the emulator, qemu-lid and lidc. File names are the fallback.

_qemu_lid_offer() {
    mapfile -t COMPREPLY < <(compgen -W "$1" -- "${COMP_WORDS[COMP_CWORD]}")
}

# Offers the options that the output of the command "$@" mentions.
_qemu_lid_offer_options() {
    _qemu_lid_offer "$("$@" 2>/dev/null | grep -oE -e '--[a-z][a-z0-9-]+' | sort -u)"
}

_qemu_lid_offer_lids() {
    local program directory file names="auto none"
    program=$(realpath "$(command -v "${COMP_WORDS[0]}")")
    for directory in "${program%/*}"/{libs,../share/qemu-lid/libs}; do
        for file in "$directory"/*.lidc; do
            [ ! -e "$file" ] || names+=" $(basename "$file" .lidc)"
        done
    done
    _qemu_lid_offer "$names"
}

_qemu_lid_emulator() {
    case ${COMP_WORDS[COMP_CWORD - 1]}/${COMP_WORDS[COMP_CWORD]} in
    -lid/*) _qemu_lid_offer_lids ;;
    -child-exec/*) _qemu_lid_offer "on off" ;;
    */-*) _qemu_lid_offer "$("${COMP_WORDS[0]}" -h | grep -v internal: | grep -oE '^-[^ ]+')" ;;
    esac
}

_qemu_lid_tool() {
    local command=${COMP_WORDS[1]}
    case $COMP_CWORD/$command/${COMP_WORDS[COMP_CWORD]} in
    1/*) _qemu_lid_offer "binfmt bundle cache containers explain fetch profile --help --version" ;;
    */-*) _qemu_lid_offer_options "${COMP_WORDS[0]}" "$command" --help ;;
    2/binfmt/*) _qemu_lid_offer "install remove status" ;;
    2/cache/*) _qemu_lid_offer "clear compile list prune stats verify warm" ;;
    2/containers/*) _qemu_lid_offer "compile install remove status update" ;;
    *)
        case ${COMP_WORDS[COMP_CWORD - 1]} in
        --guest) _qemu_lid_offer "aarch64 x86_64" ;;
        --lid) _qemu_lid_offer_lids ;;
        esac
        ;;
    esac
}

_qemu_lid_lidc() {
    case $COMP_CWORD/${COMP_WORDS[COMP_CWORD]} in
    */-*) _qemu_lid_offer_options "${COMP_WORDS[0]}" --help ;;
    1/*) _qemu_lid_offer "check compile dump import" ;;
    esac
}

complete -o default -F _qemu_lid_emulator qemu-{lid-,}{x86_64,aarch64}
complete -o default -F _qemu_lid_tool qemu-lid
complete -o default -F _qemu_lid_lidc lidc
