/*
 * The caller's memory that the kernel writes to in the C library's functions
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <limits.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include "lid/libc/outputs.h"
#include "lid/call/stack.h"

/* Allowing too much only costs a translation, so sizes are upper bounds. */
#define RECORD_SIZE 1024

/*
 * .  not an output             r  a struct or a number
 * m  a struct msghdr
 *
 * The next argument counts these:
 *
 * b  bytes                     B  bytes after a header
 * e  events                    v  struct iovec
 * M  struct mmsghdr            a  bytes, times the argument after that
 */
const LidOutputs lid_outputs[] = {
    { "read", ".b" }, { "__read_chk", ".b" }, { "pread", ".b" },
    { "pread64", ".b" }, { "__pread_chk", ".b" }, { "__pread64_chk", ".b" },
    { "readv", ".v" }, { "preadv", ".v" }, { "preadv64", ".v" },
    { "preadv2", ".v" }, { "preadv64v2", ".v" }, { "process_vm_readv", ".v" },
    { "vmsplice", ".v" }, { "eventfd_read", ".r" }, { "sendfile", "..r" },
    { "sendfile64", "..r" }, { "splice", ".r.r" },
    { "copy_file_range", ".r.r" }, { "fread", "a" }, { "fread_unlocked", "a" },
    { "__fread_chk", "b" }, { "__fread_unlocked_chk", "b" },
    { "mq_receive", ".b.r" }, { "mq_timedreceive", ".b.r" }, { "msgrcv", ".B" },

    { "recv", ".b" }, { "__recv_chk", ".b" }, { "recvfrom", ".b..rr" },
    { "__recvfrom_chk", ".b...rr" }, { "recvmsg", ".m" },
    { "recvmmsg", ".M..r" }, { "sendmmsg", ".M" }, { "accept", ".rr" },
    { "accept4", ".rr" }, { "getsockname", ".rr" }, { "getpeername", ".rr" },
    { "getsockopt", "...rr" }, { "socketpair", "...r" }, { "pipe", "r" },
    { "pipe2", "r" },

    { "stat", ".r" }, { "stat64", ".r" }, { "lstat", ".r" },
    { "lstat64", ".r" }, { "fstat", ".r" }, { "fstat64", ".r" },
    { "fstatat", "..r" }, { "fstatat64", "..r" }, { "__xstat", "..r" },
    { "__xstat64", "..r" }, { "__lxstat", "..r" }, { "__lxstat64", "..r" },
    { "__fxstat", "..r" }, { "__fxstat64", "..r" }, { "__fxstatat", "...r" },
    { "__fxstatat64", "...r" }, { "statx", "....r" }, { "statfs", ".r" },
    { "statfs64", ".r" }, { "fstatfs", ".r" }, { "fstatfs64", ".r" },
    { "getdents64", ".b" }, { "getcwd", "b" }, { "__getcwd_chk", "b" },
    { "readlink", ".b" }, { "__readlink_chk", ".b" }, { "readlinkat", "..b" },
    { "__readlinkat_chk", "..b" }, { "ttyname_r", ".b" }, { "getxattr", "..b" },
    { "lgetxattr", "..b" }, { "fgetxattr", "..b" }, { "listxattr", ".b" },
    { "llistxattr", ".b" }, { "flistxattr", ".b" },

    { "poll", "e" }, { "__poll_chk", "e" }, { "ppoll", "e" },
    { "__ppoll_chk", "e" }, { "select", ".rrrr" }, { "pselect", ".rrr" },
    { "epoll_wait", ".e" }, { "epoll_pwait", ".e" }, { "epoll_pwait2", ".e" },
    { "wait", "r" }, { "waitpid", ".r" }, { "wait3", "r.r" },
    { "wait4", ".r.r" }, { "waitid", "..r" }, { "nanosleep", ".r" },
    { "clock_nanosleep", "...r" },

    { "getrandom", "b" }, { "getentropy", "b" }, { "arc4random_buf", "b" },
    { "clock_gettime", ".r" }, { "clock_getres", ".r" },
    { "gettimeofday", "rr" }, { "times", "r" }, { "getitimer", ".r" },
    { "setitimer", "..r" }, { "timer_gettime", ".r" },
    { "timer_settime", "...r" }, { "timerfd_gettime", ".r" },
    { "timerfd_settime", "...r" }, { "getrusage", ".r" }, { "getrlimit", ".r" },
    { "getrlimit64", ".r" }, { "prlimit", "...r" }, { "prlimit64", "...r" },
    { "uname", "r" }, { "sysinfo", "r" }, { "getgroups", ".r" },
    { "getresuid", "rrr" }, { "getresgid", "rrr" },
    { "sched_getaffinity", "..r" }, { "sched_getparam", ".r" },
    { "mincore", "..r" }, { "shmctl", "..r" }, { "msgctl", "..r" },

    { "ioctl", "..r" }, { "fcntl", "..r" }, { "fcntl64", "..r" },
    { "prctl", ".rr" }, { "syscall", ".bbbbb." },
    { NULL }
};

static void allow(const void *address, size_t size)
{
    if (address && lid_emulator.owns(address)) {
        lid_emulator.allow_writes((uintptr_t)address, size);
    }
}

/* A bad pointer must get as far as the kernel. */
static bool is_readable(const void *address, size_t size)
{
    LidCall *call = lid_thread.current;

    return (call && lid_stack_holds(call, (uintptr_t)address) &&
            lid_stack_holds(call, (uintptr_t)address + size)) ||
           lid_emulator.is_readable((uintptr_t)address, size);
}

static void allow_vector(const struct iovec *vector, size_t count)
{
    if (count <= IOV_MAX && is_readable(vector, count * sizeof(*vector))) {
        for (size_t i = 0; i < count; i++) {
            allow(vector[i].iov_base, vector[i].iov_len);
        }
    }
}

static void allow_message(const struct msghdr *message)
{
    if (is_readable(message, sizeof(*message))) {
        allow(message, sizeof(struct mmsghdr));
        allow(message->msg_name, message->msg_namelen);
        allow(message->msg_control, message->msg_controllen);
        allow_vector(message->msg_iov, message->msg_iovlen);
    }
}

static uint64_t argument(const LidRegs *regs, unsigned index)
{
    return index < lid_host_abi.gprs ? regs->gpr[index] :
           regs->stack[index - lid_host_abi.gprs];
}

void lid_outputs_allow(const char *arguments, const LidRegs *regs)
{
    for (unsigned i = 0; arguments[i]; i++) {
        void *output = (void *)argument(regs, i);
        uint64_t next = argument(regs, i + 1);

        switch (arguments[i]) {
        case 'r':
            allow(output, RECORD_SIZE);
            break;
        case 'b':
            allow(output, MAX(next, RECORD_SIZE));
            break;
        case 'B':
            allow(output, next + RECORD_SIZE);
            break;
        case 'a':
            allow(output, next * argument(regs, i + 2));
            break;
        case 'e':
            allow(output, (uint32_t)next * sizeof(struct epoll_event));
            break;
        case 'v':
            allow_vector(output, (uint32_t)next);
            break;
        case 'm':
            allow_message(output);
            break;
        case 'M':
            for (unsigned j = 0; j < MIN((uint32_t)next, IOV_MAX); j++) {
                allow_message(&((struct mmsghdr *)output)[j].msg_hdr);
            }
            break;
        }
    }
}
