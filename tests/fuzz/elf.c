/*
 * The ELF reader stays inside any file
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "lid/elf/elf.h"
#include "tests/fuzz/fuzz.h"

static void touch_strings(const GPtrArray *strings)
{
    for (int i = 0; i < strings->len; i++) {
        touch_string(strings->pdata[i]);
    }
}

static void touch_address(const LidElf *elf, uint64_t address)
{
    size_t size;
    const uint8_t *bytes = lid_elf_at(elf, address, &size);

    if (bytes && size) {
        touch(bytes, 1);
        touch(bytes + size - 1, 1);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GBytes) bytes = g_bytes_new_static(data, size);
    g_autoptr(LidElf) elf = lid_elf_new(bytes);
    const LidElfInfo *info;
    LidElfSymbol symbol, found;
    LidElfImport import;

    if (!elf) {
        return 0;
    }
    info = lid_elf_info(elf);
    touch_string(info->soname);
    touch_string(info->interpreter);
    touch_string(info->run_path);
    touch_strings(info->needed);
    touch_strings(info->versions);
    touch_address(elf, info->fini_array);
    for (size_t cursor = 0; lid_elf_next_export(elf, &cursor, &symbol);) {
        touch_string(symbol.version);
        touch_address(elf, symbol.address);
        lid_elf_is_public(&symbol);
        lid_elf_find(elf, symbol.name, &found);
    }
    for (size_t cursor = 0; lid_elf_next_import(elf, &cursor, &import);) {
        touch_string(import.name);
        touch_address(elf, import.slot);
    }
    return 0;
}
