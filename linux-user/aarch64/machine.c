/*
 * The AArch64 guest, and small pieces of its code
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <string.h>

#include "linux-user/aarch64/evaluate.h"
#include "linux-user/aarch64/words.h"
#include "linux-user/guest/machine.h"

#define PLT_ENTRY_WORDS 6
#define ADRP_X16 0x90000010
#define LDR_X17_X16 0xf9400211
#define ADD_X16_X16 0x91000210
#define AUTIA1716 0xd503219f
#define BR_X17 0xd61f0220

/* A slot that the loader has signed never matches, so the entry just runs. */
static uint64_t plt_slot(const uint8_t *code, uint64_t address)
{
    uint32_t words[PLT_ENTRY_WORDS];
    const uint32_t *at;

    memcpy(words, code, sizeof(words));
    at = words + is_bti(words[0]);
    if ((at[0] & 0x9f00001f) != ADRP_X16 ||
        (at[1] & 0xffc003ff) != LDR_X17_X16 ||
        (at[2] & 0xffc003ff) != ADD_X16_X16 ||
        at[3 + (at[3] == AUTIA1716)] != BR_X17) {
        return 0;
    }
    return adr_result(at[0], address + 4 * (at - words)) +
           8 * field(at[1], 10, 12);
}

const GuestMachine guest_aarch64 = {
    .name = "arm64",
    .abi = &lid_abi_aarch64,
    .address_bits = 47,
    .loader = "/lib/ld-linux-aarch64.so.1",
    .library_path = "/lib/aarch64-linux-gnu:/usr/lib/aarch64-linux-gnu:/lib64:"
                    "/usr/lib64:/lib:/usr/local/lib:/usr/lib",
    .stock_name = "qemu-aarch64",
    .installed_name = "qemu-lid-aarch64",
    .default_cpu = "neoverse-n1",
    .evaluate = arm_evaluate,
    .plt_slot = plt_slot,
    .plt_entry_size = 4 * PLT_ENTRY_WORDS,
};
