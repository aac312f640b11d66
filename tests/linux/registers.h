/*
 * A stopped thread's registers, on each guest
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TESTS_LINUX_REGISTERS_H
#define TESTS_LINUX_REGISTERS_H

#include <elf.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/user.h>

long plus_five(long value);

static struct user_regs_struct regs;

#ifdef __x86_64__
asm(".text\n.balign 8\nplus_five: lea 5(%rdi), %rax\nret");

#define BREAKPOINT "\xcc"
#define PC regs.rip
#define ARGUMENT regs.rdi
#define RESULT regs.rax
#define CALL_NUMBER regs.orig_rax
#define SYSTEM_FLAGS (regs.eflags & 0x100)

typedef struct user_fpregs_struct Floats;
#define THIRD_VECTOR(floats) (floats).xmm_space[8]
#define FLOAT_MODES(floats) ((floats).mxcsr & ~0x3f)

static long get_registers(pid_t pid)
{
    return ptrace(PTRACE_GETREGS, pid, 0, &regs);
}

static void set_registers(pid_t pid)
{
    ptrace(PTRACE_SETREGS, pid, 0, &regs);
}

static void move_floats(pid_t pid, Floats *floats, int is_write)
{
    ptrace(is_write ? PTRACE_SETFPREGS : PTRACE_GETFPREGS, pid, 0, floats);
}
#else
asm(".text\n.balign 8\nplus_five: add x0, x0, 5\nret");

static int call_number;

#define BREAKPOINT "\x00\x00\x20\xd4"
#define PC regs.pc
#define ARGUMENT regs.regs[0]
#define RESULT regs.regs[0]
#define CALL_NUMBER call_number
#define SYSTEM_FLAGS (regs.pstate & 0x3df)

typedef struct user_fpsimd_struct Floats;
#define THIRD_VECTOR(floats) (floats).vregs[2]
#define FLOAT_MODES(floats) (floats).fpcr

#define MOVE_SET(request, pid, note, value) \
    ptrace(request, pid, note, &(struct iovec) { &(value), sizeof(value) })

static long get_registers(pid_t pid)
{
    MOVE_SET(PTRACE_GETREGSET, pid, NT_ARM_SYSTEM_CALL, call_number);
    return MOVE_SET(PTRACE_GETREGSET, pid, NT_PRSTATUS, regs);
}

static void set_registers(pid_t pid)
{
    MOVE_SET(PTRACE_SETREGSET, pid, NT_ARM_SYSTEM_CALL, call_number);
    MOVE_SET(PTRACE_SETREGSET, pid, NT_PRSTATUS, regs);
}

static void move_floats(pid_t pid, Floats *floats, int is_write)
{
    MOVE_SET(is_write ? PTRACE_SETREGSET : PTRACE_GETREGSET, pid, NT_FPREGSET,
             *floats);
}
#endif

#endif
