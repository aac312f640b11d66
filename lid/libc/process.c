/*
 * The heap, environment, files and fate of the process are the guest's
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <malloc.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include "lid/call.h"
#include "lid/fork.h"
#include "lid/libc/imports.h"
#include "lid/module.h"

static void wrap_free(void *memory)
{
    if (G_LIKELY(!memory || !lid_emulator.owns(memory))) {
        free(memory);
    } else {
        lid_call_guest_libc("free", (uintptr_t)memory);
    }
}

static void *wrap_realloc(void *memory, size_t size)
{
    return G_LIKELY(!memory || !lid_emulator.owns(memory)) ?
           realloc(memory, size) :
           (void *)lid_call_guest_libc("realloc", (uintptr_t)memory, size);
}

static size_t wrap_malloc_usable_size(void *memory)
{
    return G_LIKELY(!memory || !lid_emulator.owns(memory)) ?
           malloc_usable_size(memory) :
           lid_call_guest_libc("malloc_usable_size", (uintptr_t)memory);
}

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

static char *wrap_getenv(const char *name)
{
    return (char *)g_environ_getenv(lid_guest_environment(), name);
}

static char *wrap_secure_getenv(const char *name)
{
    return getauxval(AT_SECURE) ? NULL : wrap_getenv(name);
}

extern void __cxa_finalize(void *dso);

/* A constructor's handlers are with the host, and later ones with the guest. */
static void wrap_cxa_finalize(void *dso)
{
    if (lid_thread.current && lid_guest_symbol("__cxa_finalize")) {
        lid_call_guest_libc("__cxa_finalize", (uintptr_t)dso);
    }
    __cxa_finalize(dso);
    lid_fork_forget(dso);
}

#define WITH_64(name, arg) LID_PATH(name, arg), LID_PATH(name "64", arg)

const LidImport lid_process_imports[] = {
    LID_WRAP("free", wrap_free),
    LID_WRAP("realloc", wrap_realloc),
    LID_WRAP("malloc_usable_size", wrap_malloc_usable_size),
    LID_OWNER("reallocarray", 0),

    LID_WRAP("getenv", wrap_getenv),
    LID_WRAP("secure_getenv", wrap_secure_getenv),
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
    LID_FORWARD("__cxa_atexit"), LID_FORWARD("on_exit"),
    LID_FORWARD("exit"), LID_FORWARD("_exit"), LID_FORWARD("_Exit"),
    LID_FORWARD("quick_exit"), LID_FORWARD("abort"), LID_FORWARD("__assert_fail"),
    LID_FORWARD("fork"), LID_FORWARD("__register_atfork"), LID_FORWARD("system"),
    LID_FORWARD("execv"), LID_FORWARD("execve"), LID_FORWARD("execvp"),
    LID_FORWARD("execl"), LID_FORWARD("execlp"),

    /* The system calls to which QEMU applies -L. */
    WITH_64("open", 0), WITH_64("openat", 1),
    LID_PATH("__open_2", 0), LID_PATH("__open64_2", 0),
    LID_PATH("__openat_2", 1), LID_PATH("__openat64_2", 1),
    WITH_64("stat", 0), WITH_64("lstat", 0), WITH_64("fstatat", 1),
    WITH_64("__xstat", 1), WITH_64("__lxstat", 1), WITH_64("__fxstatat", 2),
    WITH_64("statfs", 0), WITH_64("statvfs", 0), WITH_64("scandir", 0),
    LID_PATH("access", 0), LID_PATH("opendir", 0),
    LID_PATH("readlink", 0), LID_PATH("__readlink_chk", 0),
    LID_PATH("readlinkat", 1), LID_PATH("utimensat", 1),
    LID_PATH("inotify_add_watch", 1),
    { NULL }
};
