/*
 * How the emulators of a tracer and its tracee talk
 *
 * The tracer really traces the tracee's emulator, so the kernel sees to
 * permissions, waits and deaths. But the host's stops come anywhere in the
 * emulator, and the guest must see none of them. So the tracer turns each
 * signal into QEMU's interrupt signal with a mark, and lets it go on. When the
 * tracee reaches a place where its guest would stop, it fills in a TraceStop
 * and sends itself a marked signal that points there.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_TRACE_STOP_H
#define LINUX_USER_TRACE_STOP_H

#include <sys/ptrace.h>
#include <sys/syscall.h>
#include "linux-user/guest/registers.h"

/* In si_errno, with a host signal in the low byte. */
typedef enum TraceMark {
    MARK_NONE,
    MARK_STOP,          /* to the tracer: si_value is a TraceStop */
    MARK_GENUINE,       /* to the tracer: deliver this signal as it is */
    MARK_SIGNAL,        /* to the tracee: this stands for a signal */
    MARK_PARK,          /* to the tracee: stop, unseen by the guest tracer */
    MARK_INTERRUPT,     /* to the tracee: PTRACE_INTERRUPT */
} TraceMark;

#define MARK_MAGIC 0x4c49

static inline int trace_mark(TraceMark mark, int host_sig)
{
    return MARK_MAGIC << 16 | mark << 8 | host_sig;
}

static inline TraceMark trace_mark_of(const siginfo_t *info)
{
    return info->si_errno >> 16 == MARK_MAGIC ? info->si_errno >> 8 & 255
                                              : MARK_NONE;
}

static inline int trace_send(pid_t pid, pid_t tid, int host_sig, TraceMark mark,
                             void *value)
{
    siginfo_t info = {
        .si_signo = host_sig,
        .si_errno = trace_mark(mark, 0),
        .si_code = SI_QUEUE,
    };

    info.si_value.sival_ptr = value;
    return syscall(__NR_rt_tgsigqueueinfo, pid, tid, host_sig, &info);
}

#define STOP_PARKED 0

/* The ops of PTRACE_GET_SYSCALL_INFO. */
enum { CALL_NONE, CALL_ENTRY, CALL_EXIT, CALL_SECCOMP };

typedef struct TraceStop {
    int code;                   /* the wait status >> 8, or STOP_PARKED */
    uint64_t message;
    uint64_t guest_base, record;
    int call_stage;
    struct seccomp_data call;
    int64_t result;
    uint64_t stack_pointer;

    /* The tracer may change these. */
    unsigned options;
    target_siginfo_t info;
    target_sigset_t blocked;
    GuestRegisters registers;

    /* Its answer. Without one, it has died. */
    bool is_answered;
    bool must_repeat;           /* the guest tracer has not seen this stop */
    int mode, signal;
} TraceStop;

#endif
