/*
 * The 32-bit system calls that a 64-bit program makes with int $0x80
 *
 * These are the calls whose structs are alike in both ABIs. The numbers are
 * those of the kernel's arch/x86/entry/syscalls/syscall_32.tbl.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "linux-user/task/call.h"
#include "linux-user/x86_64/compat-calls.h"

typedef struct CompatCall {
    bool exists;
    uint8_t signed_arguments;   /* a bit for each */
    uint16_t number;
} CompatCall;

#define AS(name, ...) { true, __VA_ARGS__ + 0, TARGET_NR_##name }
#define MMAP2 192

static const CompatCall calls[] = {
    [1] = AS(exit), [2] = AS(fork), [3] = AS(read), [4] = AS(write),
    [5] = AS(open), [6] = AS(close), [8] = AS(creat), [9] = AS(link),
    [10] = AS(unlink), [12] = AS(chdir), [14] = AS(mknod), [15] = AS(chmod),
    [19] = AS(lseek, 2), [20] = AS(getpid), [27] = AS(alarm), [29] = AS(pause),
    [33] = AS(access), [36] = AS(sync), [37] = AS(kill, 1), [38] = AS(rename),
    [39] = AS(mkdir), [40] = AS(rmdir), [41] = AS(dup), [42] = AS(pipe),
    [45] = AS(brk), [57] = AS(setpgid, 3), [60] = AS(umask), [61] = AS(chroot),
    [63] = AS(dup2), [64] = AS(getppid), [65] = AS(getpgrp), [66] = AS(setsid),
    [83] = AS(symlink), [85] = AS(readlink), [91] = AS(munmap),
    [92] = AS(truncate, 2), [93] = AS(ftruncate, 2), [94] = AS(fchmod),
    [118] = AS(fsync), [122] = AS(uname), [125] = AS(mprotect),
    [132] = AS(getpgid), [133] = AS(fchdir), [143] = AS(flock),
    [144] = AS(msync), [147] = AS(getsid), [148] = AS(fdatasync),
    [158] = AS(sched_yield), [168] = AS(poll, 4), [172] = AS(prctl),
    [175] = AS(rt_sigprocmask), [183] = AS(getcwd), [190] = AS(vfork),
    [MMAP2] = AS(mmap, 16), [199] = AS(getuid), [200] = AS(getgid),
    [201] = AS(geteuid), [202] = AS(getegid), [213] = AS(setuid),
    [214] = AS(setgid), [219] = AS(madvise), [220] = AS(getdents64),
    [224] = AS(gettid), [238] = AS(tkill), [252] = AS(exit_group),
    [270] = AS(tgkill), [295] = AS(openat, 1), [296] = AS(mkdirat, 1),
    [301] = AS(unlinkat, 1), [305] = AS(readlinkat, 1),
    [307] = AS(faccessat, 1), [328] = AS(eventfd2), [330] = AS(dup3),
    [331] = AS(pipe2), [340] = AS(prlimit64), [355] = AS(getrandom),
    [356] = AS(memfd_create), [359] = AS(socket), [360] = AS(socketpair),
    [361] = AS(bind), [362] = AS(connect), [363] = AS(listen),
    [364] = AS(accept4), [369] = AS(sendto), [371] = AS(recvfrom),
    [373] = AS(shutdown), [383] = AS(statx, 1), [403] = AS(clock_gettime, 1),
    [407] = AS(clock_nanosleep, 1),

    /* The 16-bit forms agree with these for the IDs that they can hold. */
    [24] = AS(getuid), [47] = AS(getgid), [49] = AS(geteuid),
    [50] = AS(getegid),
};

abi_long compat_call(CPUX86State *env, const struct seccomp_data *call)
{
    const CompatCall *known = &calls[MIN((unsigned)call->nr,
                                         ARRAY_SIZE(calls))];
    abi_long arg[6];

    if (known == calls + ARRAY_SIZE(calls) || !known->exists) {
        return -TARGET_ENOSYS;
    }
    for (int i = 0; i < ARRAY_SIZE(arg); i++) {
        arg[i] = known->signed_arguments >> i & 1 ? (int32_t)call->args[i]
                                                  : (abi_long)call->args[i];
    }
    if (call->nr == MMAP2) {
        /* Only a hint can ask QEMU for a low address. */
        arg[0] = arg[0] || (arg[3] & TARGET_MAP_FIXED) ? arg[0] : 1 << 30;
        arg[5] *= TARGET_PAGE_SIZE;
    }
    return do_syscall(env, known->number, arg[0], arg[1], arg[2], arg[3],
                      arg[4], arg[5], 0, 0);
}
