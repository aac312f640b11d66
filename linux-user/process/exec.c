/*
 * The guest's execve and execveat
 *
 * Unlike QEMU's, these leave nothing on the heap that the parent of a vfork
 * cannot free.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "linux-user/proc/exe.h"
#include "linux-user/process/child.h"
#include "linux-user/process/exec.h"

/* Returns NULL if any of it is unreadable. */
static char **read_strings(abi_ulong vector)
{
    g_autoptr(GPtrArray) strings = g_ptr_array_new();
    abi_ulong address;

    for (; vector; vector += sizeof(address)) {
        char *string;

        if (get_user_ual(address, vector)) {
            return NULL;
        }
        if (!address) {
            break;
        }
        string = lock_user_string(address);
        if (!string) {
            return NULL;
        }
        g_ptr_array_add(strings, string);
    }
    g_ptr_array_add(strings, NULL);
    return (char **)g_ptr_array_free(g_steal_pointer(&strings), false);
}

abi_long exec_call(const Call *call)
{
    bool has_dirfd = call->number == TARGET_NR_execveat;
    const abi_long *arg = call->arg + has_dirfd;
    GuestTask *task = guest_task(call->env);
    Exec *exec = task->exec = g_new0(Exec, 1);
    ProgramRequest *request = &exec->request;
    int error = EFAULT;

    exec->program = (Program)PROGRAM_INIT;
    request->dirfd = has_dirfd ? call->arg[0] : AT_FDCWD;
    request->name = lock_user_string(arg[0]);
    request->flags = has_dirfd ? call->arg[4] : 0;
    request->argv = read_strings(arg[1]);
    exec->envp = read_strings(arg[2]);

    if (request->name && request->argv && exec->envp) {
        exec->own_path = request->flags & AT_SYMLINK_NOFOLLOW ? NULL :
                         proc_exe_follow(request->dirfd, request->name);
        error = child_exec(exec);
    }
    program_clear(&exec->program);
    child_exec_free(g_steal_pointer(&task->exec));
    return -error;
}
