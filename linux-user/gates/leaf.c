/*
 * Leaf calls that fault
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "linux-user/gates/callback-stub.h"
#include "linux-user/gates/leaf.h"
#include "linux-user/guest/cpu.h"

void guest_new_thread(CPUArchState *env)
{
    env->native = (NativeState) { 0 };
}

bool guest_in_leaf(CPUArchState *env)
{
    return env->native.leaf;
}

/* A leaf would start again after each fault, but a full call goes on. */
bool leaf_abandon(CPUArchState *env)
{
    uint64_t leaf = env->native.leaf;

    env->native.leaf = 0;
    if (!(leaf & LEAF_IS_FUNCTION)) {
        abi_jump(env, leaf);
        return false;
    }
    abi_regs(env)[ABI_SCRATCH] = leaf & ~LEAF_IS_FUNCTION;
    abi_jump(env, LEAF_RETRY);
    return true;
}
