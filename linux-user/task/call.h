/*
 * A system call of the guest's, and the ways to have it done
 *
 * Handlers rely on the guest's errno values and integers being the host's.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_TASK_CALL_H
#define LINUX_USER_TASK_CALL_H

#include "qemu.h"
#include "user-internals.h"
#include "user/safe-syscall.h"
#include "special-errno.h"

typedef struct Call {
    CPUArchState *env;
    int number;
    abi_long arg[6];
} Call;

/* Returns the result, or a negative errno. */
typedef abi_long CallHandler(const Call *call);

/* Leaves the call to QEMU. */
abi_long call_qemu(const Call *call);

/* Makes a call of the host's that a signal may interrupt. */
#define call_kernel(...) get_errno(safe_syscall(__VA_ARGS__))

/*
 * A guest's pointer, for the kernel. NULL stays, and a bad one stays bad, so
 * that errors keep their order.
 */
void *call_input(abi_ulong address, size_t size);
void *call_output(abi_ulong address, size_t size);
void *call_string(abi_ulong address);

/* Lets the kernel write to the buffers, even if code in them has run. */
void call_output_vector(abi_ulong vector, size_t count);

/*
 * Whether the kernel can follow the pointers inside the guest's structs: they
 * are the host's addresses, and the thread has not asked to pass tags.
 */
static inline bool call_shares_addresses(void)
{
    const abi_ulong tagged = 1ull << 63;

    return !guest_base && cpu_untagged_addr(thread_cpu, tagged) == tagged;
}

int call_host_open_flags(int guest_flags);
int call_guest_open_flags(int host_flags);

static inline GuestTask *guest_task(CPUArchState *env)
{
    return &get_task_state(env_cpu(env))->guest;
}

static inline GuestTask *current_task(void)
{
    return &get_task_state(thread_cpu)->guest;
}

static inline bool task_is_only_thread(void)
{
    return task_is_borrower() || !CPU_NEXT(first_cpu);
}

#endif
