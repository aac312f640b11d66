/*
 * Finds the addresses that x86-64 code takes, without decoding it
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu/bswap.h"
#include "linux-user/guest/code.h"

#define LEA_LENGTH 7

const unsigned guest_insn_alignment = 1;

static bool is_lea_from_rip(const uint8_t *code)
{
    return code[1] == 0x8d && (code[0] & 0xfb) == 0x48 && (code[2] & 0xc7) == 5;
}

void guest_find_references(GuestCode code, const GuestSearch *search)
{
    for (size_t end = LEA_LENGTH; end <= code.size; end++) {
        if (is_lea_from_rip(code.bytes + end - LEA_LENGTH)) {
            int32_t offset = ldl_le_p(code.bytes + end - 4);

            search->note(code.address + end + offset, search->opaque);
        }
    }
}
