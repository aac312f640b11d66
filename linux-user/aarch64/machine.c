/*
 * The AArch64 guest, and small pieces of its code
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <linux/elf-em.h>
#include "linux-user/guest/machine.h"

static uint64_t plt_slot(const uint8_t *code, uint64_t address)
{
    return 0;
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
    .plt_slot = plt_slot,
    .plt_entry_size = 24,
};
