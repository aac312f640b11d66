/*
 * A tracer's handling of the stops of its tracees' emulators
 *
 * See stop.h.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include <sys/syscall.h>
#include "linux-user/code/file-writes.h"
#include "linux-user/task/call.h"
#include "linux-user/task/record.h"
#include "linux-user/trace/host-stops.h"
#include "exec/page-protection.h"
#include "signal-common.h"
#include "user/signal.h"

#define POLL_MICROSECONDS 100
#define SETTLE_POLLS 100000
#define SEIZE_POLLS 2000

typedef struct Known {
    pid_t tid;
    uint64_t stop, record, guest_base;  /* as of its last stop */
    bool has_new_options, is_listening;
    bool stop_is_early;         /* it came while we only asked it to park */
    unsigned new_options;
} Known;

/* Under mmap_lock. Only a tracee's own tracer uses its entry. */
static GHashTable *known_tracees;

static void note_file_write(const char *path, uint64_t start, uint64_t size)
{
    g_autofree char *directory = g_path_get_dirname(path);

    host_stops_note_write(atoi(basename(directory)), start, size);
}

static Known *find(pid_t tid, bool or_add)
{
    Known *known = NULL;

    WITH_MMAP_LOCK_GUARD() {
        if (!known_tracees) {
            known_tracees = g_hash_table_new_full(g_int_hash, g_int_equal, NULL,
                                                  g_free);
            code_memory_observer = note_file_write;
        }
        known = g_hash_table_lookup(known_tracees, &tid);
        if (!known && or_add) {
            known = g_new0(Known, 1);
            known->tid = tid;
            g_hash_table_insert(known_tracees, &known->tid, known);
        }
    }
    return known;
}

void host_stops_forget(pid_t tid)
{
    if (qatomic_read(&known_tracees)) {
        WITH_MMAP_LOCK_GUARD() {
            g_hash_table_remove(known_tracees, &tid);
        }
    }
}

unsigned host_stops_options(unsigned options)
{
    return options & (PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK |
                      PTRACE_O_TRACECLONE | PTRACE_O_TRACEEXEC |
                      PTRACE_O_EXITKILL);
}

static int copy(pid_t tid, uint64_t address, const void *local, size_t size,
                bool is_write)
{
    struct iovec here = { (void *)local, size };
    struct iovec there = { (void *)address, size };

    return (is_write ? process_vm_writev : process_vm_readv)(
        tid, &here, 1, &there, 1, 0) == size ? 0 : -ESRCH;
}

static pid_t process_of(pid_t tid)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/status", tid);
    g_autoptr(GString) status = record_read_file(open(path, O_RDONLY |
                                                            O_CLOEXEC));
    const char *line = status ? strstr(status->str, "\nTgid:") : NULL;

    return line ? atoi(line + strlen("\nTgid:")) : tid;
}

static int request(pid_t tid, TraceMark mark)
{
    return trace_send(process_of(tid), tid, host_interrupt_signal, mark, NULL) ?
           -ESRCH : 0;
}

static bool is_emulators_own(const siginfo_t *info)
{
    int sig = info->si_signo;

    if (sig == host_interrupt_signal ||
        host_to_target_signal(sig) > TARGET_NSIG ||
        trace_mark_of(info) == MARK_GENUINE) {
        return true;
    }
    /* Faults, and the timer that gets a signal past native code. */
    return (sig == SIGBUS && info->si_code == SI_TIMER) ||
           (info->si_code > 0 && (sig == SIGSEGV || sig == SIGBUS ||
                                  sig == SIGILL || sig == SIGFPE ||
                                  sig == SIGTRAP));
}

static void pass_signal(pid_t tid, siginfo_t *info)
{
    if (!is_emulators_own(info)) {
        info->si_errno = trace_mark(MARK_SIGNAL, info->si_signo);
        info->si_signo = host_interrupt_signal;
        host_ptrace(PTRACE_SETSIGINFO, tid, 0, (uintptr_t)info);
    }
    host_ptrace(PTRACE_CONT, tid, 0, info->si_signo);
}

typedef enum HostStop {
    HOST_NONE,          /* it runs, or is no tracee of this thread */
    HOST_SIGNAL,
    HOST_EVENT,         /* the tracee will report it from a better place */
    HOST_VFORK,
    HOST_GROUP,         /* a group-stop, or another PTRACE_EVENT_STOP */
    HOST_GUEST,         /* with a TraceStop */
} HostStop;

static HostStop examine(pid_t tid, siginfo_t *info)
{
    int error = host_ptrace(PTRACE_GETSIGINFO, tid, 0, (uintptr_t)info);
    int event = !error && info->si_code > 0 &&
                (info->si_code & 0x7f) == info->si_signo ? info->si_code >> 8
                                                         : 0;

    if (error) {
        return error == -EINVAL ? HOST_GROUP : HOST_NONE;
    }
    if (event) {
        return event == PTRACE_EVENT_STOP ? HOST_GROUP :
               event == PTRACE_EVENT_VFORK ? HOST_VFORK : HOST_EVENT;
    }
    return trace_mark_of(info) == MARK_STOP ? HOST_GUEST : HOST_SIGNAL;
}

static void start_thread(pid_t tid);

/* Lets the tracee go on, if its stop is of no interest. */
static bool pass(pid_t tid, HostStop kind, siginfo_t *info)
{
    if (kind == HOST_SIGNAL) {
        pass_signal(tid, info);
    } else if (kind == HOST_EVENT) {
        unsigned long message = 0;

        host_ptrace(PTRACE_GETEVENTMSG, tid, 0, (uintptr_t)&message);
        host_ptrace(PTRACE_CONT, tid, 0, 0);
        if (info->si_code >> 8 == PTRACE_EVENT_CLONE) {
            start_thread(message);
        }
    }
    return kind == HOST_SIGNAL || kind == HOST_EVENT;
}

static int fetch(Known *known, Stopped *stopped)
{
    TraceStop *stop = &stopped->stop;
    int error = copy(known->tid, known->stop, stop, sizeof(*stop), false);

    stopped->tid = known->tid;
    stopped->address = known->stop;
    if (error) {
        return error;
    }
    known->record = stop->record;
    known->guest_base = stop->guest_base;
    if (known->has_new_options) {
        known->has_new_options = false;
        stop->options = known->new_options;
        return host_stops_write(stopped);
    }
    return 0;
}

static int fetch_marked(pid_t tid, const siginfo_t *info, Stopped *stopped)
{
    Known *known = find(tid, true);

    known->stop = (uintptr_t)info->si_value.sival_ptr;
    stopped->is_in_vfork = false;
    return fetch(known, stopped);
}

int host_stops_write(const Stopped *stopped)
{
    return copy(stopped->tid, stopped->address, &stopped->stop,
                sizeof(stopped->stop), true);
}

int host_stops_resume(Stopped *stopped, int mode, int signal)
{
    Known *known = find(stopped->tid, true);
    int error;

    stopped->stop.is_answered = true;
    stopped->stop.must_repeat = known->stop_is_early;
    stopped->stop.mode = mode;
    stopped->stop.signal = signal;
    known->stop_is_early = false;
    error = host_stops_write(stopped);
    if (mode == PTRACE_DETACH) {
        host_stops_forget(stopped->tid);
    }
    return error ?: host_ptrace(mode == PTRACE_DETACH ? mode : PTRACE_CONT,
                                stopped->tid, 0, 0);
}

static int guest_code(int code)
{
    return (code & ~0x7f) | host_to_target_signal(code & 0x7f);
}

int host_stops_filter(pid_t tid, int code)
{
    Stopped stopped;
    siginfo_t info;
    HostStop kind = examine(tid, &info);

    if (pass(tid, kind, &info)) {
        return 0;
    }
    if (kind != HOST_NONE) {
        find(tid, true)->is_listening = false;
    }
    if (kind != HOST_GUEST) {
        return guest_code(code);
    }
    if (fetch_marked(tid, &info, &stopped)) {
        return 0;
    }
    if (stopped.stop.code == STOP_PARKED || find(tid, true)->stop_is_early) {
        host_stops_resume(&stopped, stopped.stop.mode, 0);
        return 0;
    }
    return stopped.stop.code;
}

/* The one that we wait for may need a lock that another has stopped with. */
static void pass_all(void)
{
    g_autoptr(GArray) tids = g_array_new(false, false, sizeof(pid_t));
    GHashTableIter iterator;
    siginfo_t info;
    void *tid;

    WITH_MMAP_LOCK_GUARD() {
        g_hash_table_iter_init(&iterator, known_tracees);
        while (g_hash_table_iter_next(&iterator, &tid, NULL)) {
            g_array_append_vals(tids, tid, 1);
        }
    }
    for (guint i = 0; i < tids->len; i++) {
        pid_t each = g_array_index(tids, pid_t, i);

        pass(each, examine(each, &info), &info);
    }
}

static bool has_died(pid_t tid)
{
    siginfo_t info = { 0 };

    return waitid(P_PID, tid, &info, WEXITED | WNOHANG | WNOWAIT | __WALL) ||
           (info.si_pid && info.si_code != CLD_TRAPPED);
}

static HostStop await(pid_t tid, int polls, siginfo_t *info)
{
    HostStop kind = HOST_NONE;

    find(tid, true);
    while (polls-- && !has_died(tid)) {
        kind = examine(tid, info);
        if (kind > HOST_EVENT) {
            break;
        }
        pass_all();
        g_usleep(POLL_MICROSECONDS);
    }
    return kind;
}

/* The guest tracer has seen the host's own stop, anywhere in the emulator. */
static int park(pid_t tid, Stopped *stopped)
{
    HostStop kind = HOST_GROUP;
    siginfo_t info;
    int error = request(tid, MARK_PARK);

    while (!error && kind == HOST_GROUP) {
        error = host_ptrace(PTRACE_CONT, tid, 0, 0);
        kind = await(tid, SETTLE_POLLS, &info);
    }
    if (error || kind != HOST_GUEST) {
        return -ESRCH;
    }
    error = fetch_marked(tid, &info, stopped);
    waitid(P_PID, tid, &info, WSTOPPED | WNOHANG | __WALL);
    find(tid, true)->stop_is_early = stopped->stop.code != STOP_PARKED;
    return error;
}

/* Its creator waits for it to start, before it can report the event. */
static void start_thread(pid_t tid)
{
    siginfo_t info, unreported = { 0 };
    Stopped stopped;

    if (await(tid, SEIZE_POLLS, &info) != HOST_GROUP) {
        return;
    }
    waitid(P_PID, tid, &unreported, WSTOPPED | WNOHANG | __WALL);
    if (unreported.si_pid) {
        request(tid, MARK_INTERRUPT);
        host_ptrace(PTRACE_CONT, tid, 0, 0);
    } else {
        park(tid, &stopped);
    }
}

int host_stops_read(pid_t tid, Stopped *stopped)
{
    siginfo_t info;
    HostStop kind = examine(tid, &info);

    /* A tracer need not wait before it looks. */
    if (pass(tid, kind, &info)) {
        kind = await(tid, SEIZE_POLLS, &info);
    }
    switch (kind) {
    case HOST_GUEST:
        return fetch_marked(tid, &info, stopped);
    case HOST_VFORK:
        stopped->is_in_vfork = true;
        return fetch(find(tid, true), stopped);
    case HOST_GROUP:
        return park(tid, stopped);
    default:
        return -ESRCH;
    }
}

void host_stops_seized(pid_t tid, unsigned options)
{
    Known *known = find(tid, true);
    Stopped stopped;
    siginfo_t info;

    known->has_new_options = true;
    known->new_options = options;

    /* It learns of us, and must not be left waiting for our next wait. */
    if (!request(tid, MARK_PARK) &&
        await(tid, SEIZE_POLLS, &info) == HOST_GUEST &&
        !fetch_marked(tid, &info, &stopped) &&
        stopped.stop.code == STOP_PARKED) {
        host_stops_resume(&stopped, PTRACE_CONT, 0);
    }
}

static bool is_our_tracee(pid_t tid)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/status", tid);
    g_autofree char *line = g_strdup_printf("\nTracerPid:\t%d\n",
                                            qemu_get_thread_id());
    g_autoptr(GString) status = record_read_file(open(path, O_RDONLY |
                                                            O_CLOEXEC));

    return status && strstr(status->str, line);
}

int host_stops_interrupt(pid_t tid)
{
    siginfo_t info;

    /* Only one that is running needs to be brought to a good place. */
    if (!is_our_tracee(tid) || find(tid, true)->is_listening ||
        examine(tid, &info) == HOST_GROUP) {
        return host_ptrace(PTRACE_INTERRUPT, tid, 0, 0);
    }
    return request(tid, MARK_INTERRUPT);
}

int host_stops_listen(pid_t tid)
{
    int error = host_ptrace(PTRACE_LISTEN, tid, 0, 0);

    if (!error) {
        find(tid, true)->is_listening = true;
    }
    return error;
}

void host_stops_note_write(pid_t tid, uint64_t start, uint64_t size)
{
    Known *known = find(tid, false);
    ProcessRecord record;
    GuestRange *range, *all = &record.all_changes;
    size_t from = offsetof(ProcessRecord, changes);

    if (!known || copy(tid, known->record, &record, sizeof(record), false)) {
        return;
    }
    range = &record.changes[record.change_count++ % RECORD_CHANGES];
    range->start = start - known->guest_base;
    range->end = range->start + size;
    all->start = all->end ? MIN(all->start, range->start) : range->start;
    all->end = MAX(all->end, range->end);
    copy(tid, known->record + from, record.changes, sizeof(record) - from,
         true);
}
