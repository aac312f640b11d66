/*
 * The stops of a thread that another guest traces
 *
 * See stop.h, and the kernel's kernel/signal.c for the order of stops.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include <sys/syscall.h>
#include "linux-user/code/file-writes.h"
#include "linux-user/task/carried.h"
#include "linux-user/task/record.h"
#include "linux-user/trace/stop.h"
#include "linux-user/trace/tracee.h"
#include "exec/page-protection.h"
#include "signal-common.h"
#include "user/signal.h"

/* The kernel's results for a call that a signal has interrupted. */
#define RESTART_IF_WANTED (-512)
#define RESTART_ALWAYS (-513)
#define RESTART_IF_UNHANDLED (-514)

#define MODE_SYSEMU 31
#define CALL_STOP_BIT 0x80
#define EVENT_CODE(event) (TARGET_SIGTRAP | (event) << 8)

static Tracee *tracee_of(CPUArchState *env)
{
    return &guest_task(env)->tracee;
}

static void end_forced_step(CPUArchState *env)
{
    if (tracee_of(env)->step_is_forced) {
        tracee_of(env)->step_is_forced = false;
        guest_set_stepping(env, false);
    }
}

/* The tracer's writes to memory may have changed code. */
static void take_changes(void)
{
    static uint64_t taken;

    WITH_MMAP_LOCK_GUARD() {
        uint64_t count = qatomic_load_acquire(&own_record.change_count);

        if (count - taken > RECORD_CHANGES) {
            code_was_written(own_record.all_changes.start,
                             own_record.all_changes.end - 1);
            taken = count;
        }
        for (; taken < count; taken++) {
            GuestRange *range = &own_record.changes[taken % RECORD_CHANGES];

            code_was_written(range->start, range->end - 1);
        }
    }
}

static TraceStop *describe(CPUArchState *env, int code, uint64_t message,
                           int stage)
{
    Tracee *tracee = tracee_of(env);
    TraceStop *stop = tracee->stop = tracee->stop ?: g_new(TraceStop, 1);

    end_forced_step(env);
    *stop = (TraceStop) {
        .code = code,
        .message = message,
        .guest_base = guest_base,
        .record = (uintptr_t)&own_record,
        .call_stage = stage,
        .result = guest_call_result(env),
        .stack_pointer = get_sp_from_cpustate(env),
        .options = tracee->options,
        .mode = tracee->mode,
        .info.si_signo = TARGET_SIGTRAP,
        .info.si_code = code ?: EVENT_CODE(PTRACE_EVENT_STOP),
        .info._sifields._kill = { qemu_get_thread_id(), getuid() },
    };
    host_to_target_sigset(&stop->blocked,
                          &get_task_state(env_cpu(env))->signal_mask);
    guest_describe_call(env, &stop->call);
    tracee->stage = stage;
    guest_registers_save(env, &stop->registers);
    return stop;
}

static void obey(CPUArchState *env, const TraceStop *stop)
{
    TaskState *ts = get_task_state(env_cpu(env));
    Tracee *tracee = tracee_of(env);
    target_sigset_t blocked;

    guest_registers_load(env, &stop->registers);
    tracee->stage = CALL_NONE;
    host_to_target_sigset(&blocked, &ts->signal_mask);
    if (memcmp(&blocked, &stop->blocked, sizeof(blocked))) {
        target_to_host_sigset(&ts->signal_mask, &stop->blocked);
        qatomic_set(&ts->signal_pending, 1);
    }
    tracee->is_traced = stop->is_answered && stop->mode != PTRACE_DETACH;
    tracee->options = tracee->is_traced ? stop->options : 0;
    tracee->mode = tracee->is_traced ? stop->mode : PTRACE_CONT;
    take_changes();
}

/* Other marks may be queued first, and our handler blocks the rest. */
static void wait_for_tracer(TraceStop *stop)
{
    TaskState *ts = get_task_state(thread_cpu);
    sigset_t all, others, old, pending;

    sigfillset(&all);
    others = all;
    sigdelset(&others, host_interrupt_signal);
    sigprocmask(SIG_SETMASK, &all, &old);
    trace_send(getpid(), qemu_get_thread_id(), host_interrupt_signal, MARK_STOP,
               stop);
    do {
        sigprocmask(SIG_SETMASK, &others, NULL);
        sigprocmask(SIG_SETMASK, &all, NULL);
    } while (!qatomic_read(&stop->is_answered) && !sigpending(&pending) &&
             sigismember(&pending, host_interrupt_signal));

    /* A signal that QEMU has queued keeps the others out. */
    if (!qatomic_read(&ts->signal_pending)) {
        sigprocmask(SIG_SETMASK, &old, NULL);
    }
}

static bool take_request(Tracee *tracee, TraceMark mark)
{
    return qatomic_fetch_and(&tracee->requests, ~(1 << mark)) >> mark & 1;
}

/* Returns the tracer's signal. @info is NULL unless this stop is for one. */
static int stop_for(CPUArchState *env, int code, uint64_t message, int stage,
                    target_siginfo_t *info)
{
    TraceStop *stop;

    do {
        stop = describe(env, code, message, stage);
        if (info) {
            stop->info = *info;
        }
        wait_for_tracer(stop);
        obey(env, stop);
    } while (stop->must_repeat && tracee_of(env)->is_traced);

    if (info) {
        *info = stop->info;
    }
    return stop->is_answered && !stop->must_repeat ? stop->signal
                                                   : info ? code : 0;
}

static void send_to_thread(int sig)
{
    if (sig) {
        syscall(SYS_tgkill, getpid(), qemu_get_thread_id(),
                target_to_host_signal(sig));
    }
}

static void stop_for_call(CPUArchState *env, int stage)
{
    bool is_marked = tracee_of(env)->options & PTRACE_O_TRACESYSGOOD;

    send_to_thread(stop_for(env, TARGET_SIGTRAP | is_marked * CALL_STOP_BIT,
                            stage, stage, NULL));
}

bool trace_call_entry(CPUArchState *env)
{
    Tracee *tracee = tracee_of(env);
    int mode = tracee->mode;

    end_forced_step(env);
    if (tracee->is_traced && (mode == PTRACE_SYSCALL || mode == MODE_SYSEMU)) {
        stop_for_call(env, CALL_ENTRY);
    }
    return mode != MODE_SYSEMU;
}

/* Those that signal(7) says a handler interrupts, even with SA_RESTART. */
static bool is_never_restarted(const struct seccomp_data *call)
{
    switch (call->nr) {
    case TARGET_NR_futex:
        return call->args[3];
#ifdef TARGET_NR_pause
    case TARGET_NR_pause:
    case TARGET_NR_poll:
    case TARGET_NR_select:
    case TARGET_NR_epoll_wait:
#endif
    case TARGET_NR_rt_sigsuspend:
    case TARGET_NR_rt_sigtimedwait:
    case TARGET_NR_ppoll:
    case TARGET_NR_pselect6:
    case TARGET_NR_epoll_pwait:
    case TARGET_NR_epoll_pwait2:
    case TARGET_NR_msgrcv:
    case TARGET_NR_msgsnd:
    case TARGET_NR_semop:
    case TARGET_NR_semtimedop:
    case TARGET_NR_nanosleep:
    case TARGET_NR_clock_nanosleep:
    case TARGET_NR_io_getevents:
    case TARGET_NR_io_pgetevents:
    case TARGET_NR_io_uring_enter:
        return true;
    default:
        return false;
    }
}

void trace_call_exit(CPUArchState *env, abi_long result)
{
    Tracee *tracee = tracee_of(env);
    struct seccomp_data call;

    guest_describe_call(env, &call);
    if (result == -QEMU_ERESTARTSYS) {
        result = RESTART_ALWAYS;
    } else if (result == -TARGET_EINTR &&
               get_task_state(env_cpu(env))->signal_pending) {
        result = is_never_restarted(&call) ? RESTART_IF_UNHANDLED
                                           : RESTART_IF_WANTED;
    }
    if (result == -QEMU_ESIGRETURN) {
        guest_task(env)->in_call = false;
    } else {
        guest_set_call_result(env, result);
    }
    if (tracee->mode == PTRACE_SYSCALL && !tracee->is_doomed) {
        stop_for_call(env, CALL_EXIT);
    } else if (tracee->mode == PTRACE_SINGLESTEP) {
        force_sig_fault(TARGET_SIGTRAP, guest_tracing.call_step_code,
                        call.instruction_pointer);
    }
}

static bool wants_event(const Tracee *tracee, int event)
{
    return tracee->is_traced && (tracee->options >> event & 1);
}

bool trace_event(CPUArchState *env, int event, uint64_t message)
{
    bool is_wanted = wants_event(tracee_of(env), event);

    if (is_wanted) {
        stop_for(env, EVENT_CODE(event), message,
                 event == PTRACE_EVENT_SECCOMP ? CALL_SECCOMP : CALL_NONE,
                 NULL);
    }
    return is_wanted;
}

void trace_vfork_begin(CPUArchState *env)
{
    if (wants_event(tracee_of(env), PTRACE_EVENT_VFORK)) {
        describe(env, EVENT_CODE(PTRACE_EVENT_VFORK), 0, CALL_NONE);
    }
}

void trace_vfork_end(CPUArchState *env, pid_t child)
{
    Tracee *tracee = tracee_of(env);

    if (child > 0 && wants_event(tracee, PTRACE_EVENT_VFORK) &&
        tracee->stop->is_answered) {
        obey(env, tracee->stop);
    }
    if (child > 0) {
        /* A debugger takes its breakpoints out for the child. */
        trace_event(env, PTRACE_EVENT_VFORK_DONE, child);
    }
}

/* If the kernel has attached it, the tracer's first mark will tell. */
Tracee trace_inherit(const Tracee *parent, int event)
{
    return (Tracee) {
        .options = wants_event(parent, event) ? parent->options : 0,
        .mode = PTRACE_CONT,
    };
}

int trace_unmark_signal(int host_sig, siginfo_t *info)
{
    TraceMark mark = trace_mark_of(info);
    TaskState *ts;
    Tracee *tracee;

    if (likely(mark < MARK_SIGNAL) || host_sig != host_interrupt_signal ||
        !thread_cpu) {
        return host_sig;
    }
    ts = get_task_state(thread_cpu);
    tracee = &ts->guest.tracee;
    tracee->is_traced = true;

    /* Requests wait in the place of SIGSTOP, which nothing may block. */
    host_sig = mark == MARK_SIGNAL ? info->si_errno & 255 : SIGSTOP;
    if (host_sig == SIGSTOP) {
        qatomic_or(&tracee->requests, 1 << mark);
        sigdelset(&ts->signal_mask, SIGSTOP);
        sigdelset(&ts->sigsuspend_mask, SIGSTOP);
    }
    info->si_signo = host_sig;
    info->si_errno = 0;
    /* QEMU would take such a code for a fault of its own. */
    if (host_sig == SIGSEGV || host_sig == SIGBUS) {
        info->si_code = MIN(info->si_code, 0);
    }
    return host_sig;
}

static bool stops_process(int sig)
{
    return sig == TARGET_SIGSTOP ||
           ((sig == TARGET_SIGTSTP || sig == TARGET_SIGTTIN ||
             sig == TARGET_SIGTTOU) &&
            task_signal_actions()[sig - 1]._sa_handler == TARGET_SIG_DFL);
}

/* Returns whether there is a real SIGSTOP too. */
static bool serve_requests(CPUArchState *env)
{
    Tracee *tracee = tracee_of(env);

    if (take_request(tracee, MARK_PARK)) {
        send_to_thread(stop_for(env, STOP_PARKED, 0, CALL_NONE, NULL));
    }
    if (take_request(tracee, MARK_INTERRUPT) && tracee->is_traced) {
        stop_for(env, EVENT_CODE(PTRACE_EVENT_STOP), 0, CALL_NONE, NULL);
    }
    return take_request(tracee, MARK_SIGNAL);
}

/* @action is NULL if no handler is going to run. */
static bool restarts(abi_long result, const struct target_sigaction *action)
{
    return !action || result == RESTART_ALWAYS ||
           (result == RESTART_IF_WANTED &&
            (action->sa_flags & TARGET_SA_RESTART));
}

static vaddr pc_of(CPUArchState *env)
{
    return env_cpu(env)->cc->get_pc(env_cpu(env));
}

static void finish_call(CPUArchState *env,
                        const struct target_sigaction *action)
{
    abi_long result = guest_call_result(env);
    struct seccomp_data call;

    guest_task(env)->in_call = false;
    guest_describe_call(env, &call);
    if (call.nr < 0 || result > RESTART_IF_WANTED ||
        result < RESTART_IF_UNHANDLED) {
        return;
    }
    if (restarts(result, action)) {
        guest_repeat_call(env);
        tracee_of(env)->rewound = (struct Rewound) {
            result, pc_of(env), call.instruction_pointer
        };
    } else {
        guest_set_call_result(env, -TARGET_EINTR);
    }
}

/* Unless the tracer has sent the thread elsewhere. */
static void interrupt_rewound_call(CPUArchState *env,
                                   const struct target_sigaction *action)
{
    const struct Rewound *rewound = &tracee_of(env)->rewound;

    if (pc_of(env) == rewound->pc && !restarts(rewound->result, action)) {
        cpu_set_pc(env_cpu(env), rewound->next_pc);
        guest_set_call_result(env, -TARGET_EINTR);
    }
}

int trace_signal(CPUArchState *env, int sig, target_siginfo_t *pending)
{
    Tracee *tracee = tracee_of(env);
    target_siginfo_t info;
    int chosen;

    if (likely(!tracee->is_traced && sig != TARGET_SIGSTOP) ||
        tracee->is_doomed) {
        return sig;
    }
    /* The next such signal may come while we are stopped. */
    info = *pending;
    if (guest_tracing.leaves_call_early && guest_task(env)->in_call) {
        finish_call(env, NULL);
    }
    if (sig == TARGET_SIGSTOP && !serve_requests(env)) {
        return 0;
    }
    if (sig == TARGET_SIGTRAP && info.si_code == TARGET_TRAP_TRACE &&
        tracee->step_is_forced) {
        bool is_hit = guest_watch_is_hit(env);

        if (tracee->mode != PTRACE_SINGLESTEP && !is_hit) {
            return 0;
        }
        if (tracee->mode != PTRACE_SINGLESTEP) {
            info.si_code = TARGET_TRAP_HWBKPT;
        }
    }
    chosen = tracee->is_traced ? stop_for(env, sig, 0, CALL_NONE, &info) : sig;
    if (chosen && stops_process(chosen)) {
        trace_send(getpid(), qemu_get_thread_id(), SIGSTOP, MARK_GENUINE, NULL);
        return 0;
    }
    if (chosen && chosen != sig && chosen != TARGET_SIGKILL &&
        sigismember(&get_task_state(env_cpu(env))->signal_mask,
                    target_to_host_signal(chosen)) > 0) {
        send_to_thread(chosen);
        return 0;
    }
    if (chosen && chosen != info.si_signo) {
        info = (target_siginfo_t) {
            .si_signo = chosen, .si_code = TARGET_SI_USER,
            ._sifields._kill = { getppid(), getuid() },
        };
    }
    if (chosen) {
        *pending = info;
    }
    return chosen;
}

void trace_enter_handler(CPUArchState *env,
                         const struct target_sigaction *action)
{
    Tracee *tracee = tracee_of(env);

    end_forced_step(env);
    if (guest_task(env)->in_call) {
        finish_call(env, action);
    } else if (tracee->rewound.result) {
        interrupt_rewound_call(env, action);
    }
    tracee->rewound.result = 0;
    tracee->has_entered_handler = tracee->is_traced &&
                                  tracee->mode == PTRACE_SINGLESTEP;
}

void trace_resume_guest(CPUArchState *env)
{
    GuestTask *task = guest_task(env);
    Tracee *tracee = &task->tracee;

    if (unlikely(task->in_call)) {
        finish_call(env, NULL);
    }
    tracee->rewound.result = 0;
    if (likely(!tracee->is_traced)) {
        return;
    }
    while (tracee->has_entered_handler) {
        tracee->has_entered_handler = false;
        stop_for(env, TARGET_SIGTRAP, 0, CALL_NONE, NULL);
        process_pending_signals(env);
    }
    if (tracee->is_traced &&
        (guest_watch_step(env) || tracee->mode == PTRACE_SINGLESTEP) &&
        !guest_set_stepping(env, true)) {
        tracee->step_is_forced = true;
    }
}

void trace_fatal_signal(CPUArchState *env, int sig)
{
    trace_event(env, PTRACE_EVENT_EXIT, sig);
}

void trace_raise(int host_sig)
{
    if (thread_cpu && current_task()->tracee.is_traced) {
        trace_send(getpid(), qemu_get_thread_id(), host_sig, MARK_GENUINE,
                   NULL);
    } else {
        raise(host_sig);
    }
}

void trace_carry(GPtrArray *command)
{
    const Tracee *tracee = &current_task()->tracee;

    if (tracee->is_traced) {
        carried_add(command, "trace", "%u,%d,%d", tracee->options, tracee->mode,
                    qemu_get_thread_id());
    }
}

/* Until the new emulator has its handler, a mark would kill it. */
void trace_hold_marks(bool hold)
{
    sigset_t marks;

    sigemptyset(&marks);
    sigaddset(&marks, host_interrupt_signal);
    sigprocmask(hold ? SIG_BLOCK : SIG_UNBLOCK, &marks, NULL);
}

void trace_restore(CPUArchState *env)
{
    TaskState *ts = get_task_state(env_cpu(env));
    Tracee *tracee = tracee_of(env);
    const char *text = carried_take("trace");
    int former_tid;

    if (sigismember(&ts->signal_mask, host_interrupt_signal)) {
        sigdelset(&ts->signal_mask, host_interrupt_signal);
        trace_hold_marks(false);
    }
    if (text && sscanf(text, "%u,%d,%d", &tracee->options, &tracee->mode,
                       &former_tid) == 3) {
        tracee->is_traced = true;
        ts->guest.in_call = true;
        guest_begin_call(env, TARGET_NR_execve);
        trace_event(env, PTRACE_EVENT_EXEC, former_tid);
        trace_call_exit(env, 0);
        process_pending_signals(env);
        trace_resume_guest(env);
    }
}
