/*
 * The guest's interface: its registers, gates and callbacks
 *
 * A guest also emits each kind of gate, when its translator asks.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_GUEST_CPU_H
#define LINUX_USER_GUEST_CPU_H

#include "cpu.h"

/* Why native code could not follow the guest's pointers, or NULL. */
const char *guest_why_no_native_calls(char **guest_environment);

/* Why the guest's libm would not give the host's results, or NULL. */
const char *guest_why_inexact(char **guest_environment);

/* What decides how its code is translated, besides a block's flags. */
GBytes *guest_cpu_features(CPUArchState *env);

/* Why no code can be stored for this CPU, or NULL. */
const char *guest_why_uncached(CPUArchState *env);

/* The text of /proc/cpuinfo, given the host's and its processors' numbers. */
GString *guest_cpuinfo(CPUArchState *env, const char *hosts,
                       const GArray *numbers);

/* The -cpu that shows 32-bit programs this processor. @model may be NULL. */
char *guest_compat_cpu(CPUArchState *env, const char *model);

/* Called while the vDSO is writable. */
void guest_prepare_vdso(vaddr vdso);

/* Adds the callbacks' return address to the vDSO. */
void guest_install_callback_stub(vaddr vdso);

void guest_new_thread(CPUArchState *env);

/* Whether the thread is in a leaf call. Safe in a signal handler. */
bool guest_in_leaf(CPUArchState *env);

/*
 * After a fault: the guest is back where it was about to make the call. Returns
 * true if it now makes a full call instead, which is to raise the fault.
 */
bool guest_abandon_leaf(CPUArchState *env, const ucontext_t *context);

#endif
