/*
 * What native calls ask of the AArch64 guest and its CPU
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "linux-user/gates/leaf.h"
#include "linux-user/guest/cpu.h"
#include "linux-user/guest/machine.h"

const GuestMachine *guest_machine = &guest_aarch64;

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
