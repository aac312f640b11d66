/*
 * The options of prctl that QEMU refuses
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include <sys/prctl.h>
#include "linux-user/calls/prctl.h"
#include "linux-user/sandbox/seccomp.h"

#ifndef PR_GET_AUXV
#define PR_GET_AUXV 0x41555856
#endif

static abi_long get_auxv(const Call *call)
{
    const struct image_info *info = get_task_state(env_cpu(call->env))->info;
    size_t size = MIN((abi_ulong)call->arg[2], info->auxv_len);

    if (call->arg[3] || call->arg[4]) {
        return -TARGET_EINVAL;
    }
    if (size && copy_to_user(call->arg[1], g2h_untagged(info->saved_auxv),
                             size)) {
        return -TARGET_EFAULT;
    }
    return info->auxv_len;
}

abi_long prctl_call(const Call *call)
{
    const abi_long *arg = call->arg;

    switch ((int)arg[0]) {
    case PR_GET_SECCOMP:
    case PR_SET_SECCOMP:
        return seccomp_prctl(call);
    case PR_SET_PTRACER:
    case PR_GET_THP_DISABLE:
    case PR_SET_THP_DISABLE:
        return get_errno(prctl(arg[0], arg[1], arg[2], arg[3], arg[4]));
    case PR_GET_AUXV:
        return get_auxv(call);
    default:
        return call_qemu(call);
    }
}
