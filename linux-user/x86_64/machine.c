/*
 * The x86-64 guest, and small pieces of its code
 *
 * Byte patterns do here, and loading a disassembler would slow every start.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <linux/elf-em.h>
#include <string.h>
#include "linux-user/guest/machine.h"
#include "linux-user/x86_64/evaluate.h"

#define ENDBR64 "\xf3\x0f\x1e\xfa"

static uint64_t plt_slot(const uint8_t *code, uint64_t address)
{
    size_t at = memcmp(code, ENDBR64, 4) ? 0 : 4;
    int32_t displacement;

    at += code[at] == 0xf2;                     /* bnd */
    if (memcmp(code + at, "\xff\x25", 2)) {     /* jmp *n(%rip) */
        return 0;
    }
    memcpy(&displacement, code + at + 2, sizeof(displacement));
    return address + at + 6 + displacement;
}

const GuestMachine guest_x86_64 = {
    .name = "x86-64",
    .abi = &lid_abi_x86_64,
    .address_bits = 47,
    .loader = "/lib64/ld-linux-x86-64.so.2",
    .library_path = "/lib/x86_64-linux-gnu:/usr/lib/x86_64-linux-gnu:/lib64:"
                    "/usr/lib64:/lib:/usr/local/lib:/usr/lib",
    .stock_name = "qemu-x86_64",
    .installed_name = "qemu-lid-x86_64",
    .compat_machine = EM_386,
    .compat_name = "qemu-lid-i386",
    .evaluate = x86_evaluate,
    .plt_slot = plt_slot,
    .plt_entry_size = 11,
};
