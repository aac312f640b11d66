/*
 * Loads the disassembler only when a log needs it
 *
 * Relocating its tables is a third of the cost of starting the emulator.  With
 * these definitions in the executable, the linker drops the library.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include <dlfcn.h>
#include "qemu/atomic.h"
#include "disas/capstone.h"

static void *library(void)
{
    static void *handle;

    if (!qatomic_read(&handle)) {
        qatomic_set(&handle, dlopen("libcapstone.so." stringify(CS_API_MAJOR),
                                    RTLD_NOW | RTLD_LOCAL));
    }
    return qatomic_read(&handle);
}

#define REAL(function) ((typeof(&function))dlsym(library(), #function))

/* If this fails, QEMU calls nothing else and logs the bytes in hexadecimal. */
cs_err cs_open(cs_arch arch, cs_mode mode, csh *handle)
{
    return library() ? REAL(cs_open)(arch, mode, handle) : CS_ERR_ARCH;
}

cs_err cs_close(csh *handle)
{
    return REAL(cs_close)(handle);
}

cs_err cs_option(csh handle, cs_opt_type type, size_t value)
{
    return REAL(cs_option)(handle, type, value);
}

cs_insn *cs_malloc(csh handle)
{
    return REAL(cs_malloc)(handle);
}

bool cs_disasm_iter(csh handle, const uint8_t **code, size_t *size,
                    uint64_t *address, cs_insn *insn)
{
    return REAL(cs_disasm_iter)(handle, code, size, address, insn);
}
