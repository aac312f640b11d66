/*
 * The environment, files and fate of the process are the guest's
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <stdlib.h>
#include <sys/auxv.h>
#include "lid/call/call.h"
#include "lid/libc/fork.h"
#include "lid/libc/imports.h"
#include "lid/object/module.h"

char **lid_guest_environment(void)
{
    static char *empty[] = { NULL };
    static char ***variable;

    /* It is NULL until the guest's C library starts, and after clearenv. */
    if (!variable) {
        char ***found = (char ***)lid_guest_symbol("__environ");

        if (!found || !lid_emulator.is_readable((uintptr_t)found, 8) ||
            !*found) {
            return lid_emulator.initial_environment;
        }
        variable = found;
    }
    return *variable ?: empty;
}

/* Stands for the defaults with which the guest's copy was built. */
static char *bridged_variable(const char *name)
{
    LID_LOCK_GUARD();
    const LidBridges *bridges = lid_module_bridges(lid_current_module());

    return bridges ? (char *)g_environ_getenv(bridges->variables, name) : NULL;
}

static char *wrap_getenv(const char *name)
{
    char *value = (char *)g_environ_getenv(lid_guest_environment(), name);

    return value || !lid_thread.current ? value : bridged_variable(name);
}

static char *wrap_secure_getenv(const char *name)
{
    return getauxval(AT_SECURE) ? bridged_variable(name) : wrap_getenv(name);
}

/* A constructor's handlers are with the host, and later ones with the guest. */
static void wrap_cxa_finalize(void *dso)
{
    if (lid_thread.current && lid_guest_symbol("__cxa_finalize")) {
        lid_call_guest_libc("__cxa_finalize", (uintptr_t)dso);
    }
    __cxa_finalize(dso);
    lid_fork_forget(dso);
}

const LidImport lid_process_imports[] = {
    LID_EMULATE("getenv", wrap_getenv),
    LID_EMULATE("secure_getenv", wrap_secure_getenv),
    LID_FORWARD("setenv"), LID_FORWARD("putenv"), LID_FORWARD("unsetenv"),
    LID_FORWARD("clearenv"),

    /* These depend on TZ. */
    LID_FORWARD("tzset"), LID_FORWARD("localtime"), LID_FORWARD("localtime_r"),
    LID_FORWARD("mktime"), LID_FORWARD("timelocal"), LID_FORWARD("ctime"),
    LID_FORWARD("ctime_r"),

    /* These have hidden state. */
    LID_FORWARD("rand"), LID_FORWARD("srand"), LID_FORWARD("random"),
    LID_FORWARD("srandom"), LID_FORWARD("drand48"), LID_FORWARD("lrand48"),
    LID_FORWARD("mrand48"), LID_FORWARD("srand48"), LID_FORWARD("strtok"),

    LID_WRAP("__cxa_finalize", wrap_cxa_finalize),
    LID_FORWARD("__cxa_atexit"), LID_FORWARD("on_exit"), LID_FORWARD("exit"),
    LID_FORWARD("_exit"), LID_FORWARD("_Exit"), LID_FORWARD("quick_exit"),
    LID_FORWARD("abort"), LID_FORWARD("__assert_fail"), LID_FORWARD("fork"),
    LID_FORWARD("__register_atfork"), LID_FORWARD("system"),
    LID_FORWARD("execv"), LID_FORWARD("execve"), LID_FORWARD("execvp"),
    LID_VARIADIC("execl", LID_IMPORT_GUEST),
    LID_VARIADIC("execlp", LID_IMPORT_GUEST),

    /* The system calls to which QEMU applies -L. */
    LID_PATH("open", 0), LID_PATH("open64", 0), LID_PATH("openat", 1),
    LID_PATH("openat64", 1), LID_PATH("__open_2", 0), LID_PATH("__open64_2", 0),
    LID_PATH("__openat_2", 1), LID_PATH("__openat64_2", 1), LID_PATH("stat", 0),
    LID_PATH("stat64", 0), LID_PATH("lstat", 0), LID_PATH("lstat64", 0),
    LID_PATH("fstatat", 1), LID_PATH("fstatat64", 1), LID_PATH("__xstat", 1),
    LID_PATH("__xstat64", 1), LID_PATH("__lxstat", 1),
    LID_PATH("__lxstat64", 1), LID_PATH("__fxstatat", 2),
    LID_PATH("__fxstatat64", 2), LID_PATH("statfs", 0), LID_PATH("statfs64", 0),
    LID_PATH("statvfs", 0), LID_PATH("statvfs64", 0), LID_PATH("scandir", 0),
    LID_PATH("scandir64", 0), LID_PATH("access", 0), LID_PATH("opendir", 0),
    LID_PATH("readlink", 0), LID_PATH("__readlink_chk", 0),
    LID_PATH("readlinkat", 1), LID_PATH("utimensat", 1),
    LID_PATH("inotify_add_watch", 1),
    { NULL }
};
