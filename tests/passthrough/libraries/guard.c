/*
 * Turns BTI on for the emulator and for the library that this is linked into
 *
 * The linker would, if the C library's start files had landing pads.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <link.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/mman.h>

void *__dso_handle __attribute__((visibility("hidden"))) = &__dso_handle;

void without_landing_pad(void) __attribute__((visibility("hidden")));
asm(".text; .p2align 2; without_landing_pad: nop; ret");

static int guard(struct dl_phdr_info *info, size_t size, void *own_code)
{
    for (int i = 0; i < info->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
        uintptr_t start = info->dlpi_addr + segment->p_vaddr;
        uintptr_t page = start & -getauxval(AT_PAGESZ);

        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_X) &&
            (!*info->dlpi_name ||
             (uintptr_t)own_code - start < segment->p_memsz) &&
            mprotect((void *)page, start + segment->p_memsz - page,
                     PROT_READ | PROT_EXEC | PROT_BTI)) {
            abort();
        }
    }
    return 0;
}

static void __attribute__((constructor)) guard_text(void)
{
    dl_iterate_phdr(guard, guard);
    if (getenv("MISS_LANDING_PAD")) {
        asm("blr %0" : : "r"(without_landing_pad) : "x30");
    }
}
