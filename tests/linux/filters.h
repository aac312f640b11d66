/*
 * Small seccomp filters
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TESTS_LINUX_FILTERS_H
#define TESTS_LINUX_FILTERS_H

#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include "cases.h"

#ifdef __x86_64__
#define OWN_ARCH AUDIT_ARCH_X86_64
#else
#define OWN_ARCH AUDIT_ARCH_AARCH64
#endif

#define LOAD(field) \
    BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define RETURN(value) BPF_STMT(BPF_RET | BPF_K, value)
#define UNLESS(value, skip) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, 0, skip)

#define INSTALL(flags, ...) ({                                          \
        struct sock_filter code_[] = { __VA_ARGS__ };                   \
        prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);                         \
        syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags,            \
                &(struct sock_fprog) { COUNT(code_), code_ });          \
    })

static inline long rule(int flags, int number, unsigned action)
{
    return INSTALL(flags, LOAD(arch), UNLESS(OWN_ARCH, 3), LOAD(nr),
                   UNLESS(number, 1), RETURN(action),
                   RETURN(SECCOMP_RET_ALLOW));
}

#endif
