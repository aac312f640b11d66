/*
 * Native calls, as the x86-64 guest makes them
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_X86_64_NATIVE_CALL_H
#define LINUX_USER_X86_64_NATIVE_CALL_H

#include "cpu.h"

/* Why the guest's libm would not give the host's results, or NULL. */
const char *native_why_inexact(char **guest_environment);

static inline bool native_in_leaf(CPUX86State *env)
{
    return env->native.leaf;
}

/*
 * After a fault: the guest is back where it was about to make the call. Returns
 * true if it now makes a full call instead, which is to raise the fault.
 */
bool native_abandon_leaf(CPUX86State *env);

static inline void native_new_thread(CPUX86State *env)
{
    env->native = (X86NativeState) { 0 };
}

#endif
