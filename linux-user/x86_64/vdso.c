/*
 * Mends QEMU's vDSO, whose getcpu always answers 0
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include <elf.h>
#include "qemu.h"
#include "linux-user/guest/cpu.h"

static const uint8_t getcpu_code[] = {
    0xb8, TARGET_NR_getcpu & 0xff, TARGET_NR_getcpu >> 8, 0, 0,   /* mov */
    0x0f, 0x05,                                                   /* syscall */
    0xc3,                                                         /* ret */
};

static const Elf64_Sym *find_symbol(const char *image, const char *name)
{
    const Elf64_Ehdr *file = (const Elf64_Ehdr *)image;
    const Elf64_Shdr *sections = (const Elf64_Shdr *)(image + file->e_shoff);
    const Elf64_Shdr *table = sections;
    const Elf64_Sym *symbol;
    const char *names;

    while (table->sh_type != SHT_DYNSYM) {
        table++;
    }
    names = image + sections[table->sh_link].sh_offset;
    symbol = (const Elf64_Sym *)(image + table->sh_offset);
    while (strcmp(names + symbol->st_name, name)) {
        symbol++;
    }
    return symbol;
}

void guest_prepare_vdso(vaddr base)
{
    const Elf64_Sym *getcpu = find_symbol(g2h_untagged(base), "__vdso_getcpu");

    /* QEMU has relocated the symbols. */
    memcpy(g2h_untagged(getcpu->st_value), getcpu_code, sizeof(getcpu_code));
    guest_install_callback_stub(base);
}
