/*
 * What native calls ask of the AArch64 guest and its CPU
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu.h"
#include "user-internals.h"
#include "target/arm/cpu-features.h"
#include "linux-user/gates/leaf.h"
#include "linux-user/guest/cpu.h"
#include "linux-user/guest/machine.h"

const GuestMachine *guest_machine = &guest_aarch64;

const char *guest_why_no_native_calls(char **guest_environment)
{
    const char *tunables = g_environ_getenv(guest_environment,
                                            "GLIBC_TUNABLES");

    if (tunables && strstr(tunables, "glibc.mem.tagging") &&
        cpu_isar_feature(aa64_mte, ARM_CPU(thread_cpu))) {
        return "the guest's heap tags its pointers, which the host's "
               "libraries could not follow";
    }
    return NULL;
}

/* The guest's libm always fuses. The host's chooses by its own environment. */
const char *guest_why_inexact(char **guest_environment)
{
    const char *tunables = getenv("GLIBC_TUNABLES");

    if (!__builtin_cpu_supports("fma") || !__builtin_cpu_supports("avx2") ||
        (tunables && strstr(tunables, "glibc.cpu.hwcaps"))) {
        return "the host may not use FMA, so it would round differently";
    }
    return NULL;
}

void guest_prepare_vdso(vaddr vdso)
{
    guest_install_callback_stub(vdso);
}

/* TCG emits every gate, and has stored the registers before a leaf. */
bool guest_abandon_leaf(CPUARMState *env, const ucontext_t *context)
{
    return leaf_abandon(env);
}
