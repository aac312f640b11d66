/*
 * The fork handlers that libraries' constructors register
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <dlfcn.h>
#include <errno.h>
#include "lid/emulator.h"
#include "lid/libc/fork.h"

typedef struct Handlers {
    LidForkHandler *prepare, *parent, *child;
    void *dso;
} Handlers;

__thread bool lid_capturing_fork_handlers;

static GArray *registered;
static __thread GArray *prepared;

#ifndef CONFIG_LID_STATIC
int __register_atfork(LidForkHandler *prepare, LidForkHandler *parent,
                      LidForkHandler *child, void *dso)
{
    Handlers handlers = { prepare, parent, child, dso };

    if (!lid_capturing_fork_handlers) {
        typeof(__register_atfork) *next = dlsym(RTLD_NEXT, __func__);

        return next(prepare, parent, child, dso);
    }
    if (!registered) {
        registered = g_array_new(false, false, sizeof(Handlers));
    }
    g_array_append_val(registered, handlers);
    return 0;
}
#endif

/* In the static build glibc's own takes its place. */
#pragma weak __register_atfork

static GArray *copy_registered(void)
{
    LID_LOCK_GUARD();

    return g_array_copy(registered);
}

void lid_fork_prepare(bool is_vfork)
{
    prepared = registered && !is_vfork ? copy_registered() : NULL;
    for (guint i = prepared ? prepared->len : 0; i-- > 0;) {
        LidForkHandler *handler = g_array_index(prepared, Handlers, i).prepare;

        if (handler) {
            handler();
        }
    }
}

void lid_fork_done(bool child)
{
    int fork_errno = errno;

    for (guint i = 0; prepared && i < prepared->len; i++) {
        Handlers *handlers = &g_array_index(prepared, Handlers, i);
        LidForkHandler *handler = child ? handlers->child : handlers->parent;

        if (handler) {
            handler();
        }
    }
    g_clear_pointer(&prepared, g_array_unref);
    errno = fork_errno;
}

void lid_fork_forget(void *dso)
{
    LID_LOCK_GUARD();

    for (guint i = registered ? registered->len : 0; i-- > 0;) {
        if (g_array_index(registered, Handlers, i).dso == dso) {
            g_array_remove_index(registered, i);
        }
    }
}
