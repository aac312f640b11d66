/*
 * A tracer's handling of the stops of its tracees' emulators
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_TRACE_HOST_STOPS_H
#define LINUX_USER_TRACE_HOST_STOPS_H

#include "linux-user/trace/stop.h"

/*
 * For a stop that a wait has returned, with the wait status >> 8. Returns the
 * guest's code, or 0 if it is not for the guest and the tracee has gone on.
 */
int host_stops_filter(pid_t tid, int code);

/* The tracee is new, or gone. */
void host_stops_forget(pid_t tid);

/* After the host's PTRACE_SEIZE, and for the requests of those names. */
void host_stops_seized(pid_t tid, unsigned options);
int host_stops_interrupt(pid_t tid);
int host_stops_listen(pid_t tid);

/* The options that the host must know of. */
unsigned host_stops_options(unsigned options);

/* A stopped tracee, with a copy of what its guest would show. */
typedef struct Stopped {
    pid_t tid;
    uint64_t address;
    bool is_in_vfork;           /* so the host has the event's message */
    TraceStop stop;
} Stopped;

/* These return 0 or a negative errno. */
int host_stops_read(pid_t tid, Stopped *stopped);
int host_stops_write(const Stopped *stopped);
int host_stops_resume(Stopped *stopped, int mode, int signal);

/* We have written to these host addresses of a tracee's process. */
void host_stops_note_write(pid_t tid, uint64_t start, uint64_t size);

static inline long host_ptrace(int request, pid_t tid, uintptr_t address,
                               uintptr_t data)
{
    return syscall(__NR_ptrace, request, tid, address, data) < 0 ? -errno : 0;
}

#endif
