/*
 * Native calls, each on a host stack of its own
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "lid/call/call.h"
#include "lid/object/function.h"
#include "lid/object/host-object.h"

__thread LidThread lid_thread;

LidCall *lid_call_required(void)
{
    if (!lid_thread.current) {
        lid_fatal("native code needs the guest outside a full call: in a "
                  "[leaf] function, or on a thread that a constructor or an "
                  "[own_threads] library started");
    }
    return lid_thread.current;
}

const char *lid_current_soname(void)
{
    LidCall *call = lid_thread.current;

    return call && call->function->usage ?
           lid_soname(&call->function->usage->description) : NULL;
}

LidModule *lid_current_module(void)
{
    LidFunction *function = lid_thread.current ? lid_thread.current->function :
                                                 NULL;
    LidHostObject *object;

    if (!function || function->module) {
        return function ? function->module : NULL;
    }
    object = lid_host_object_at((uintptr_t)function->host);
    return object ? object->module : NULL;
}

uint64_t lid_call_by_name(const char *name, uintptr_t *address, LidRegs *regs)
{
    if (!*address) {
        *address = lid_guest_symbol(name);
    }
    if (!*address) {
        lid_fatal("a native library needs %s, which the guest lacks", name);
    }
    lid_call_guest(*address, regs, regs);
    return regs->gpr[0];
}

static G_GNUC_NO_INLINE void find_errno(LidThread *thread)
{
    static const char name[] = "__errno_location";
    int *own = &errno;

    thread->host_errno = thread->guest_errno = own;
    if (lid_guest_symbol(name)) {
        thread->guest_errno = (int *)lid_call_guest_libc(name, 0);
    }
}

void lid_call_main(LidContext *emulator, LidContext *own)
{
    LidCall *call = (LidCall *)((char *)own - offsetof(LidCall, context));

    for (;;) {
        LidFunction *function = call->function;

        if (G_UNLIKELY(!call->thread->guest_errno)) {
            find_errno(call->thread);
        }
        *call->thread->host_errno = *call->thread->guest_errno;
        if (G_LIKELY(!function->run)) {
            call->regs.slots = 0;
            lid_host_invoke(function->host, &call->regs, &call->regs);
        } else {
            function->run(function, &call->regs);
        }
        *call->thread->guest_errno = *call->thread->host_errno;
        lid_call_stop(call, LID_RETURNED);
    }
}
