/*
 * Mends QEMU's vDSO, whose getcpu always answers 0
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu.h"
#include "lid/elf/elf.h"
#include "linux-user/guest/cpu.h"

static const uint8_t getcpu_code[] = {
    0xb8, TARGET_NR_getcpu & 0xff, TARGET_NR_getcpu >> 8, 0, 0,   /* mov */
    0x0f, 0x05,                                                   /* syscall */
    0xc3,                                                         /* ret */
};

void guest_prepare_vdso(vaddr base)
{
    g_autoptr(GBytes) image =
        g_bytes_new_static(g2h_untagged(base), TARGET_PAGE_SIZE);
    g_autoptr(LidElf) elf = lid_elf_new(image);
    LidElfSymbol getcpu;
    bool is_found = lid_elf_find(elf, "__vdso_getcpu", &getcpu);

    /* QEMU has relocated the symbols. */
    assert(is_found);
    memcpy(g2h_untagged(getcpu.address), getcpu_code, sizeof(getcpu_code));
    guest_install_callback_stub(base);
}
