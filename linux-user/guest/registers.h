/*
 * The guest's interface: its registers, as filters and debuggers see them
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_GUEST_REGISTERS_H
#define LINUX_USER_GUEST_REGISTERS_H

#include <linux/seccomp.h>
#include "qemu.h"

/* Room for any guest's. */
typedef struct GuestRegisters {
    uint64_t general[34];
    uint64_t debug[8];
    uint8_t vector[1024];
} GuestRegisters;

void guest_registers_save(CPUArchState *env, GuestRegisters *registers);
void guest_registers_load(CPUArchState *env, const GuestRegisters *registers);

/* The part that an ELF note such as NT_PRSTATUS names, or NULL. */
void *guest_register_set(GuestRegisters *registers, int note, size_t *size);

/* The note that a request such as PTRACE_GETREGS stands for, or 0. */
int guest_request_note(int request, bool *is_write);

/* PTRACE_PEEKUSER and PTRACE_POKEUSER. They return 0 or a negative errno. */
int guest_peek_user(const GuestRegisters *registers, uint64_t offset,
                    uint64_t *value);
int guest_poke_user(GuestRegisters *registers, uint64_t offset, uint64_t value);

/* Where Linux differs between machines, as a tracer sees it. */
typedef struct GuestTracing {
    bool leaves_call_early;     /* a signal's stop sees the call rewound */
    int call_step_code;         /* the si_code of a step over a system call */
} GuestTracing;

extern const GuestTracing guest_tracing;

/* The number of the system call that the registers ask for. */
abi_long guest_wanted_call(CPUArchState *env);

/* Keeps what the result will overwrite. */
void guest_begin_call(CPUArchState *env, abi_long number);

/* Gives the registers the values that a tracer or filter first sees. */
void guest_offer_call(CPUArchState *env);

/* The system call that the thread is in. */
abi_long guest_perform_call(CPUArchState *env);
void guest_describe_call(CPUArchState *env, struct seccomp_data *call);
abi_long guest_call_result(CPUArchState *env);
void guest_set_call_result(CPUArchState *env, abi_long result);

/* Whether strict mode allows it. */
bool guest_call_is_basic(const struct seccomp_data *call);

/* Puts back the registers that it began with; and has it made again. */
void guest_undo_call(CPUArchState *env);
void guest_repeat_call(CPUArchState *env);

/* Makes each instruction trap, or not. Returns whether it did before. */
bool guest_set_stepping(CPUArchState *env, bool on);

/* Hardware breakpoints: whether any needs a step, and whether that hit one. */
bool guest_watch_step(CPUArchState *env);
bool guest_watch_is_hit(CPUArchState *env);

#endif
