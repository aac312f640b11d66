/*
 * The x86-64 host, whose scratch register is r11
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LID_HOST_X86_64_H
#define LID_HOST_X86_64_H

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

#define lid_host_abi lid_abi_x86_64
#define LID_HOST_RETURN_ADDRESS_SIZE 8
#define LID_THUNK_SIZE 32

static inline __attribute__((always_inline))
void lid_host_switch(LidContext *from, LidContext *to)
{
    __asm__ volatile("lea 1f(%%rip), %%rax\n\t"
                     "mov %%rsp, (%0)\n\t"
                     "mov %%rax, 8(%0)\n\t"
                     "mov %%rbp, 16(%0)\n\t"
                     "mov (%1), %%rsp\n\t"
                     "mov 16(%1), %%rbp\n\t"
                     "jmp *8(%1)\n"
                     "1:"
                     : "+D"(from), "+S"(to) : :
                     "rax", "rbx", "rcx", "rdx", "r8", "r9", "r10", "r11",
                     "r12", "r13", "r14", "r15", "xmm0", "xmm1", "xmm2", "xmm3",
                     "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10",
                     "xmm11", "xmm12", "xmm13", "xmm14", "xmm15", "cc",
                     "memory");
}

static inline void lid_host_write_thunk(uint8_t *code, void *entry, void *word)
{
    static const uint8_t text[] = {
        0x4c, 0x8b, 0x1d, 9, 0, 0, 0,   /* mov word(%rip), %r11 */
        0xff, 0x25, 11, 0, 0, 0,        /* jmp *entry(%rip) */
    };

    memcpy(code, text, sizeof(text));
    memcpy(code + 16, &word, 8);
    memcpy(code + 24, &entry, 8);
}

static inline int lid_host_thunk_protection(void)
{
    return PROT_READ | PROT_EXEC;
}

static inline uintptr_t lid_host_sp(const ucontext_t *uc)
{
    return uc->uc_mcontext.gregs[REG_RSP];
}

static inline void lid_host_redirect(ucontext_t *uc, void *entry,
                                     uintptr_t word)
{
    uc->uc_mcontext.gregs[REG_R11] = word;
    uc->uc_mcontext.gregs[REG_RIP] = (uintptr_t)entry;
}

static inline bool lid_host_is_syscall(const ucontext_t *uc, int offset)
{
    const uint8_t *code = (uint8_t *)uc->uc_mcontext.gregs[REG_RIP] + offset;

    return code[0] == 0x0f && code[1] == 0x05;
}

static inline long lid_host_next_syscall(const ucontext_t *uc)
{
    return lid_host_is_syscall(uc, 0) ? uc->uc_mcontext.gregs[REG_RAX] : -1;
}

static inline uint64_t lid_host_syscall_argument(const ucontext_t *uc,
                                                 unsigned index)
{
    static const int registers[] = {
        REG_RDI, REG_RSI, REG_RDX, REG_R10, REG_R8, REG_R9
    };

    return uc->uc_mcontext.gregs[registers[index]];
}

static inline bool lid_host_got_eintr(const ucontext_t *uc)
{
    return uc->uc_mcontext.gregs[REG_RAX] == -EINTR &&
           lid_host_is_syscall(uc, -2);
}

#endif
