/*
 * What generated code knows of the host, at a fixed offset from env.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef QEMU_LID_TCG_THREAD_LINKS_H
#define QEMU_LID_TCG_THREAD_LINKS_H

#include "returns/stack.h"

#define RETURN_RING_SLOTS 1024
/* Applied to the guest's stack pointer, gives a slot's offset in bytes. */
#define RETURN_RING_MASK ((RETURN_RING_SLOTS - 1) * sizeof(void *))

typedef struct ThreadLinks {
    const void *return_ring[RETURN_RING_SLOTS];
    uint64_t host_saved[8];         /* registers that the prologue ignores */
    ReturnStack returns;
    struct LinkMode *mode;
    unsigned generation;            /* as of the dispatcher's last lookup */
    uintptr_t exit_site;            /* which exit asks for a link, or 0 */
    uint64_t exit_target;
    const struct LinkTarget **table;
    const void *executable;         /* helpers are at fixed offsets from it */
    const void *link_stub;
    const void *lookup_stub;
    const void *lookup_call_stub;
    const void *leave_stub;
    const void *host_stubs[8];      /* as each host's code generator wishes */
    bool vectors_are_in_env;        /* although generated code is running */
} ThreadLinks;

/* After cpu_exit() has set its flags. Safe in a signal handler. */
void links_interrupt(CPUState *cpu);
void links_end_thread(CPUState *cpu);

#endif
