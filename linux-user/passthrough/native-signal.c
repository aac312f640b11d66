/*
 * Signals and faults while native code runs
 *
 * The host's handler runs on the call's own stack, so it can stop the call just
 * as a callback does. The guest takes the signal, and if its handler returns,
 * so does ours, into the library.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include <sys/syscall.h>
#include "qemu.h"
#include "user-internals.h"
#include "signal-common.h"
#include "host-signal.h"
#include "exec/exec-all.h"
#include "user/cpu_loop.h"
#include "user/page-protection.h"
#include "lid/object/host-object.h"
#include "lid/call/stack.h"
#include "lid/host/waiting.h"
#include "linux-user/passthrough/native-signal.h"
#include "linux-user/guest/cpu.h"

/* The guest can neither block nor ignore it on the host. */
#define RETRY_SIGNAL SIGBUS
#define RETRY_NANOSECONDS 200000
#define PATIENT_RETRIES 250
#define KERNEL_SIGSET_SIZE 8

typedef struct Fault {
    int sig, code;
    uintptr_t address;
    bool is_write;
} Fault;

typedef struct Waiting {
    uintptr_t sp;
    unsigned retries;
} Waiting;

static __thread Fault fault;
static __thread Waiting waiting;
static __thread bool has_timer;
static __thread int timer;

static void restart_calls_after_retry(void)
{
    struct sigaction action;

    sigaction(RETRY_SIGNAL, NULL, &action);
    action.sa_flags |= SA_RESTART;
    sigaction(RETRY_SIGNAL, &action, NULL);
}

void native_signal_retry(void)
{
    struct itimerspec once = { .it_value.tv_nsec = RETRY_NANOSECONDS };
    struct sigevent event = {
        .sigev_notify = SIGEV_THREAD_ID,
        .sigev_signo = RETRY_SIGNAL,
        .sigev_value.sival_ptr = &timer,
        ._sigev_un._tid = qemu_get_thread_id(),
    };
    int saved_errno = errno;

    if (!has_timer) {
        restart_calls_after_retry();
        has_timer = !syscall(SYS_timer_create, CLOCK_MONOTONIC, &event, &timer);
    }
    if (has_timer) {
        syscall(SYS_timer_settime, timer, 0, &once, NULL);
    }
    errno = saved_errno;
}

void native_signal_cancel_retry(void)
{
    waiting.retries = 0;
    if (has_timer) {
        has_timer = false;
        syscall(SYS_timer_delete, timer);
    }
}

static void stop_call(LidCall *call, host_sigcontext *uc)
{
    int saved_errno = errno;
    sigset_t all, current;

    sigprocmask(SIG_SETMASK, host_signal_mask(uc), NULL);
    lid_call_stop(call, LID_INTERRUPTED);

    /* The library goes on with the mask that the guest has now. */
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &current);
    memcpy(host_signal_mask(uc), &current, KERNEL_SIGSET_SIZE);
    *call->thread->host_errno = saved_errno;
}

/* The C library holds no lock for long, so such a wait is the library's. */
static bool has_waited_long(host_sigcontext *uc)
{
    bool is_blocked = lid_host_next_syscall(uc) >= 0 || lid_host_got_eintr(uc);

    if (!is_blocked || waiting.sp != lid_host_sp(uc)) {
        waiting = (Waiting) { lid_host_sp(uc) };
    }
    return ++waiting.retries > PATIENT_RETRIES;
}

/* Running the guest needs the host's C library, which is not reentrant. */
static bool can_stop(const LidCall *call, host_sigcontext *uc)
{
    uintptr_t pc = host_signal_pc(uc);

    if (!lid_stack_holds(call, lid_host_sp(uc)) || have_mmap_lock()) {
        return false;
    }
    return lid_is_library_code(call->function, pc) ||
           (lid_host_object_at(pc) &&
            (lid_is_ordinary_wait(uc) || has_waited_long(uc)));
}

void native_signal_deliver(void *context)
{
    LidCall *call = lid_thread.current;

    if (call && can_stop(call, context)) {
        stop_call(call, context);
    } else if (call) {
        native_signal_retry();
    }
}

void native_signal_raise(CPUState *cpu)
{
    Fault raised = fault;

    fault.sig = 0;
    if (raised.sig == SIGSEGV) {
        cpu_loop_exit_sigsegv(cpu, raised.address,
                              raised.is_write ? MMU_DATA_STORE : MMU_DATA_LOAD,
                              raised.code != SEGV_ACCERR, 0);
    }
    if (raised.sig) {
        force_sig_fault(host_to_target_signal(raised.sig), raised.code,
                        raised.address);
    }
    cpu->exception_index = EXCP_INTERRUPT;
    cpu_loop_exit(cpu);
}

static bool is_fault(int sig, const siginfo_t *info)
{
    return info->si_code > 0 && (sig == SIGSEGV || sig == SIGBUS ||
                                 sig == SIGILL || sig == SIGFPE ||
                                 sig == SIGTRAP);
}

/* Returns false if the fault is none of native code's. */
static bool handle_fault(int sig, siginfo_t *info, host_sigcontext *uc)
{
    uintptr_t address = (uintptr_t)info->si_addr, pc = host_signal_pc(uc);
    bool is_access = sig == SIGSEGV || sig == SIGBUS;
    bool is_fetch = is_access && address == pc;
    bool is_write = is_access && !is_fetch && host_signal_write(info, uc);
    LidCall *call = lid_thread.current;

    if (thread_cpu && !call && !guest_in_leaf(cpu_env(thread_cpu))) {
        return false;
    }
    /* Arm checks the alignment of the PC first, hence SIGBUS. */
    if (is_fetch && (page_get_flags(pc) & PAGE_EXEC)) {
        lid_host_redirect(uc, lid_untyped_callback_entry, pc);
        return true;
    }
    /* Such a page is readable, and is_write is sometimes only a guess. */
    if (!is_fetch && sig == SIGSEGV && info->si_code == SEGV_ACCERR &&
        page_unprotect(address, 0)) {
        return true;
    }
    if (!thread_cpu) {
        /* No guest thread can take it, so the retry kills the process. */
        signal(sig, SIG_DFL);
        return true;
    }

    fault = (Fault) { sig, info->si_code, address, is_write };
    if (!call) {
        if (guest_abandon_leaf(cpu_env(thread_cpu), uc)) {
            fault.sig = 0;
        }
        sigprocmask(SIG_SETMASK, host_signal_mask(uc), NULL);
        native_signal_raise(thread_cpu);
    }
    if (!lid_stack_holds(call, lid_host_sp(uc))) {
        return false;
    }
    stop_call(call, uc);
    return true;
}

bool native_signal_intercept(int host_sig, siginfo_t *info, void *context)
{
    if (is_fault(host_sig, info)) {
        return handle_fault(host_sig, info, context);
    }
    if (host_sig == RETRY_SIGNAL && info->si_code == SI_TIMER &&
        info->si_value.sival_ptr == &timer) {
        native_signal_deliver(context);
        return true;
    }
    return !thread_cpu;
}
