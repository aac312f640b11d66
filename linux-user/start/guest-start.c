/*
 * What a guest inherits from before its exec, and shows of itself
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "linux-user/limits/limits.h"
#include "linux-user/proc/identity.h"
#include "linux-user/process/child.h"
#include "linux-user/process/spare.h"
#include "linux-user/process/way-back.h"
#include "linux-user/sandbox/landlock.h"
#include "linux-user/sandbox/seccomp.h"
#include "linux-user/start/first-program.h"
#include "linux-user/start/guest-start.h"
#include "linux-user/task/carried.h"
#include "linux-user/trace/tracee.h"

void guest_start_inherit(char **argv, char **envp)
{
    spare_restore();
    limits_restore();
    landlock_restore();
    seccomp_restore();
    if (carried_take(WAY_BACK_KEY)) {
        child_exec_first(argv[0], argv + 1, envp);
    }
    if (first_program_is_compat) {
        child_exec_first(exec_path, argv, envp);
    }
}

void guest_start_run(CPUArchState *env)
{
    identity_publish(get_task_state(env_cpu(env))->info,
                     first_program_name ?: exec_path);
    record_set_ready();
    trace_restore(env);
}
