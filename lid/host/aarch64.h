/*
 * The AArch64 host, whose scratch register is x17
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LID_HOST_AARCH64_H
#define LID_HOST_AARCH64_H

#include <errno.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>

#define lid_host_abi lid_abi_aarch64
#define LID_HOST_RETURN_ADDRESS_SIZE 0
#define LID_THUNK_SIZE 32
#define LID_PSTATE_BTYPE (3 << 10)

static inline __attribute__((always_inline))
void lid_host_switch(LidContext *from, LidContext *to)
{
    register LidContext *x0 __asm__("x0") = from;
    register LidContext *x1 __asm__("x1") = to;

    __asm__ volatile("mov x2, sp\n\t"
                     "adr x3, 1f\n\t"
                     "stp x2, x3, [%0]\n\t"
                     "str x29, [%0, 16]\n\t"
                     "ldp x2, x16, [%1]\n\t"
                     "ldr x29, [%1, 16]\n\t"
                     "mov x30, xzr\n\t"
                     "mov sp, x2\n\t"
                     "br x16\n"
                     "1: hint 36"       /* bti j */
                     : "+r"(x0), "+r"(x1) : :
                     "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10",
                     "x11", "x12", "x13", "x14", "x15", "x16", "x17", "x18",
                     "x19", "x20", "x21", "x22", "x23", "x24", "x25", "x26",
                     "x27", "x28", "x30", "v0", "v1", "v2", "v3", "v4", "v5",
                     "v6", "v7", "v8", "v9", "v10", "v11", "v12", "v13", "v14",
                     "v15", "v16", "v17", "v18", "v19", "v20", "v21", "v22",
                     "v23", "v24", "v25", "v26", "v27", "v28", "v29", "v30",
                     "v31", "cc", "memory");
}

static inline void lid_host_write_thunk(uint8_t *code, void *entry, void *word)
{
    static const uint32_t text[] = {
        0xd503245f,     /* bti c */
        0x58000071,     /* ldr x17, word */
        0x58000090,     /* ldr x16, entry */
        0xd61f0200,     /* br x16 */
    };

    memcpy(code, text, sizeof(text));
    memcpy(code + 16, &word, 8);
    memcpy(code + 24, &entry, 8);
}

static inline int lid_host_thunk_protection(void)
{
#if defined(PROT_BTI) && defined(HWCAP2_BTI)
    if (getauxval(AT_HWCAP2) & HWCAP2_BTI) {
        return PROT_READ | PROT_EXEC | PROT_BTI;
    }
#endif
    return PROT_READ | PROT_EXEC;
}

static inline uintptr_t lid_host_sp(const ucontext_t *uc)
{
    return uc->uc_mcontext.sp;
}

static inline void lid_host_redirect(ucontext_t *uc, void *entry,
                                     uintptr_t word)
{
    uc->uc_mcontext.regs[17] = word;
    uc->uc_mcontext.pc = (uintptr_t)entry;
    /* The branch that faulted may be of a kind that @entry does not accept. */
    uc->uc_mcontext.pstate &= ~LID_PSTATE_BTYPE;
}

static inline bool lid_host_is_syscall(const ucontext_t *uc, int offset)
{
    return *(uint32_t *)(uc->uc_mcontext.pc + offset) == 0xd4000001;
}

static inline long lid_host_next_syscall(const ucontext_t *uc)
{
    return lid_host_is_syscall(uc, 0) ? (long)uc->uc_mcontext.regs[8] : -1;
}

static inline uint64_t lid_host_syscall_argument(const ucontext_t *uc,
                                                 unsigned index)
{
    return uc->uc_mcontext.regs[index];
}

static inline bool lid_host_got_eintr(const ucontext_t *uc)
{
    return (long)uc->uc_mcontext.regs[0] == -EINTR &&
           lid_host_is_syscall(uc, -4);
}

#endif
