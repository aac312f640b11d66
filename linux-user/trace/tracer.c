/*
 * The system calls of a tracer
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include <sys/syscall.h>
#include "linux-user/task/record.h"
#include "linux-user/trace/host-stops.h"
#include "linux-user/trace/tracer.h"
#include "signal-common.h"

#define REQUEST_SYSEMU 31
#define KNOWN_OPTIONS (0xff | PTRACE_O_EXITKILL)
#define START_POLLS 200
#define START_POLL_MICROSECONDS 5000

typedef struct Request {
    int what;
    pid_t tid;
    abi_ulong address, data;
} Request;

static bool runs_our_file(pid_t tid)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/exe", tid);
    struct stat theirs, ours;

    return !stat(path, &theirs) && !stat("/proc/self/exe", &ours) &&
           theirs.st_dev == ours.st_dev && theirs.st_ino == ours.st_ino;
}

static bool is_lender(const ProcessRecord *record, pid_t tid)
{
    for (int i = 0; i < RECORD_LENDERS; i++) {
        if (record->lenders[i] == tid) {
            return true;
        }
    }
    return false;
}

/* Any other process would not understand our marks. */
static bool is_emulated(pid_t tid)
{
    for (int i = 0; i < START_POLLS; i++) {
        g_auto(RemoteRecord) remote = REMOTE_RECORD_CLOSED;

        if (record_open(tid, &remote)) {
            return remote.copy.machine == own_record.machine &&
                   !is_lender(&remote.copy, tid);
        }
        if (!runs_our_file(tid) || (remote.address && remote.memory < 0)) {
            break;
        }
        g_usleep(START_POLL_MICROSECONDS);
    }
    return false;
}

static abi_long attach(const Request *request)
{
    bool is_seize = request->what == PTRACE_SEIZE;
    int error;

    if (request->tid <= 0 || (kill(request->tid, 0) && errno == ESRCH)) {
        return -TARGET_ESRCH;
    }
    if (is_seize && (request->address || (request->data & ~KNOWN_OPTIONS))) {
        return -TARGET_EIO;
    }
    if (!is_emulated(request->tid)) {
        return -TARGET_EPERM;
    }
    error = host_ptrace(request->what, request->tid, 0,
                        is_seize ? host_stops_options(request->data) : 0);
    if (!error) {
        host_stops_forget(request->tid);
    }
    if (!error && is_seize) {
        host_stops_seized(request->tid, request->data);
    }
    return error;
}

static abi_long access_memory(const Request *request, const Stopped *stopped)
{
    uint64_t address = request->address + stopped->stop.guest_base, word;
    int error;

    if (request->what == PTRACE_PEEKTEXT || request->what == PTRACE_PEEKDATA) {
        return host_ptrace(PTRACE_PEEKDATA, request->tid, address,
                           (uintptr_t)&word) ?:
               put_user_u64(word, request->data);
    }
    error = host_ptrace(PTRACE_POKEDATA, request->tid, address, request->data);
    if (!error) {
        host_stops_note_write(request->tid, address, sizeof(word));
    }
    return error;
}

static abi_long transfer(Stopped *stopped, void *part, size_t size,
                         abi_ulong address, bool is_write)
{
    return is_write ?
           copy_from_user(part, address, size) ?: host_stops_write(stopped) :
           copy_to_user(address, part, size);
}

static abi_long access_register_set(const Request *request, Stopped *stopped)
{
    struct target_iovec vector;
    size_t size;
    void *set = guest_register_set(&stopped->stop.registers, request->address,
                                   &size);

    if (copy_from_user(&vector, request->data, sizeof(vector))) {
        return -TARGET_EFAULT;
    }
    if (!set || vector.iov_len % MIN(size, sizeof(uint64_t))) {
        return -TARGET_EINVAL;
    }
    vector.iov_len = MIN((abi_ulong)vector.iov_len, size);
    return transfer(stopped, set, vector.iov_len, vector.iov_base,
                    request->what == PTRACE_SETREGSET) ?:
           copy_to_user(request->data, &vector, sizeof(vector));
}

static abi_long describe_call(const Request *request, const TraceStop *stop)
{
    struct __ptrace_syscall_info info = {
        .op = stop->call_stage,
        .arch = stop->call.arch,
        .instruction_pointer = stop->call.instruction_pointer,
        .stack_pointer = stop->stack_pointer,
    };
    void *end = &info.entry;
    size_t size;

    if (info.op != CALL_SECCOMP && !(stop->code & 0x80)) {
        info.op = CALL_NONE;
    } else if (info.op == CALL_EXIT) {
        info.exit.rval = stop->result;
        info.exit.is_error = is_error(stop->result);
        end = &info.exit.is_error + 1;
    } else {
        info.seccomp.nr = stop->call.nr;
        memcpy(info.seccomp.args, stop->call.args, sizeof(stop->call.args));
        info.seccomp.ret_data = stop->message;
        end = &info.seccomp.ret_data + (info.op == CALL_SECCOMP);
    }
    size = end - (void *)&info;
    return copy_to_user(request->data, &info, MIN(size, request->address)) ?:
           size;
}

static abi_long get_message(const Request *request, Stopped *stopped)
{
    if (stopped->is_in_vfork) {
        host_ptrace(PTRACE_GETEVENTMSG, request->tid, 0,
                    (uintptr_t)&stopped->stop.message);
    }
    return put_user_u64(stopped->stop.message, request->data);
}

static abi_long set_options(const Request *request, Stopped *stopped)
{
    if (request->data & ~KNOWN_OPTIONS) {
        return -TARGET_EINVAL;
    }
    stopped->stop.options = request->data;
    return host_ptrace(PTRACE_SETOPTIONS, request->tid, 0,
                       host_stops_options(request->data)) ?:
           host_stops_write(stopped);
}

static abi_long serve_stopped(const Request *request, Stopped *stopped)
{
    TraceStop *stop = &stopped->stop;
    uint64_t word;
    bool is_write;
    size_t size;
    void *set;

    switch (request->what) {
    case PTRACE_CONT:
    case PTRACE_SYSCALL:
    case PTRACE_SINGLESTEP:
    case REQUEST_SYSEMU:
    case PTRACE_DETACH:
        return request->data > TARGET_NSIG ? -TARGET_EIO :
               host_stops_resume(stopped, request->what, request->data);
    case PTRACE_PEEKTEXT:
    case PTRACE_PEEKDATA:
    case PTRACE_POKETEXT:
    case PTRACE_POKEDATA:
        return access_memory(request, stopped);
    case PTRACE_PEEKUSER:
        return guest_peek_user(&stop->registers, request->address, &word) ?:
               put_user_u64(word, request->data);
    case PTRACE_POKEUSER:
        return guest_poke_user(&stop->registers, request->address,
                               request->data) ?: host_stops_write(stopped);
    case PTRACE_GETREGSET:
    case PTRACE_SETREGSET:
        return access_register_set(request, stopped);
    case PTRACE_GETSIGINFO:
    case PTRACE_SETSIGINFO:
        return transfer(stopped, &stop->info, sizeof(stop->info), request->data,
                        request->what == PTRACE_SETSIGINFO);
    case PTRACE_GETSIGMASK:
    case PTRACE_SETSIGMASK:
        return request->address != sizeof(stop->blocked) ? -TARGET_EINVAL :
               transfer(stopped, &stop->blocked, sizeof(stop->blocked),
                        request->data, request->what == PTRACE_SETSIGMASK);
    case PTRACE_GETEVENTMSG:
        return get_message(request, stopped);
    case PTRACE_GET_SYSCALL_INFO:
        return describe_call(request, stop);
    case PTRACE_SETOPTIONS:
        return set_options(request, stopped);
    }
    set = guest_register_set(&stop->registers,
                             guest_request_note(request->what, &is_write),
                             &size);
    return set ? transfer(stopped, set, size, request->data, is_write)
               : -TARGET_EIO;
}

abi_long tracer_ptrace(const Call *call)
{
    const Request request = {
        call->arg[0], call->arg[1], call->arg[2], call->arg[3]
    };
    Stopped stopped;
    siginfo_t info;
    int error;

    switch (request.what) {
    case PTRACE_TRACEME:
        error = host_ptrace(PTRACE_TRACEME, 0, 0, 0);
        guest_task(call->env)->tracee.is_traced |= !error;
        return error;
    case PTRACE_ATTACH:
    case PTRACE_SEIZE:
        return attach(&request);
    case PTRACE_KILL:
        return host_ptrace(PTRACE_KILL, request.tid, 0, 0);
    case PTRACE_INTERRUPT:
        return host_stops_interrupt(request.tid);
    case PTRACE_LISTEN:
        return host_stops_listen(request.tid);
    case PTRACE_GETSIGINFO:
        /* This is how a tracer tells a group-stop. */
        error =
            host_ptrace(PTRACE_GETSIGINFO, request.tid, 0, (uintptr_t)&info);
        if (error) {
            return error;
        }
    }
    return host_stops_read(request.tid, &stopped) ?:
           serve_stopped(&request, &stopped);
}

static abi_long put_usage(abi_ulong address, struct rusage *usage)
{
    QEMU_BUILD_BUG_ON(sizeof(*usage) != sizeof(struct target_rusage));
    return address ? copy_to_user(address, usage, sizeof(*usage)) : 0;
}

abi_long tracer_wait4(const Call *call)
{
    struct rusage usage;
    int status, code = 0;
    abi_long pid;

    do {
        pid = call_kernel(__NR_wait4, call->arg[0], &status, call->arg[2],
                          call->arg[3] ? &usage : NULL);
        if (pid <= 0) {
            return pid;
        }
        if (WIFSTOPPED(status)) {
            code = host_stops_filter(pid, status >> 8);
        }
    } while (WIFSTOPPED(status) && !code);

    if (WIFEXITED(status) || WIFSIGNALED(status)) {
        host_stops_forget(pid);
    }
    status = code ? W_STOPCODE(code) : host_to_target_waitstatus(status);
    if (call->arg[1] && put_user_s32(status, call->arg[1])) {
        return -TARGET_EFAULT;
    }
    return put_usage(call->arg[3], &usage) ?: pid;
}

abi_long tracer_waitid(const Call *call)
{
    target_siginfo_t guest;
    struct rusage usage = { };
    siginfo_t info;
    abi_long error;
    int code = 0;

    do {
        info = (siginfo_t) { 0 };
        error = call_kernel(__NR_waitid, call->arg[0], call->arg[1], &info,
                            call->arg[3], call->arg[4] ? &usage : NULL);
        if (error) {
            return error;
        }
        if (info.si_code == CLD_TRAPPED) {
            code = host_stops_filter(info.si_pid, info.si_status);
        }
    } while (info.si_code == CLD_TRAPPED && !code);

    guest = (target_siginfo_t) { 0 };
    if (info.si_signo) {
        host_to_target_siginfo(&guest, &info);
    }
    if (code) {
        guest._sifields._sigchld._status = code;
    }
    if (call->arg[2] && copy_to_user(call->arg[2], &guest, sizeof(guest))) {
        return -TARGET_EFAULT;
    }
    return put_usage(call->arg[4], &usage);
}
