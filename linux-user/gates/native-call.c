/*
 * The helpers of gates
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "lid/exact/exact.h"
#include "linux-user/gates/full-call.h"
#include "linux-user/passthrough/gate.h"
#include "linux-user/passthrough/hook.h"
#include "linux-user/passthrough/host-memory.h"

#define HELPER_H "linux-user/gates/gate-helper.h"
#include "exec/helper-proto.h.inc"
#undef HELPER_H

/* errno is at one offset from the thread pointer in every thread. */
G_GNUC_NO_INLINE void gate_share_errno(CPUArchState *env)
{
    static int64_t offset;
    LidThread *thread = &lid_thread;

    if (thread->guest_errno != thread->host_errno) {
        offset = (uintptr_t)thread->guest_errno - abi_thread_pointer(env);
    }
    if (offset) {
        thread->host_errno = &errno;
        thread->guest_errno = (int *)(abi_thread_pointer(env) + offset);
        env->native.host_errno = thread->host_errno;
        env->native.guest_errno = thread->guest_errno;
    }
}

void gate_leave_block(CPUArchState *env, LidEvent event)
{
    switch (event) {
    case LID_RETURNED:
        abi_return(env);
        break;
    case LID_CALLING_BACK:
        abi_jump(env, callback_stub);
        break;
    case LID_INTERRUPTED:
        abi_jump(env, CALLBACK_RETURN);
        break;
    }
    native_signal_cancel_retry();
    native_signal_raise(env_cpu(env));
}

uint32_t HELPER(native_call)(CPUArchState *env, void *function, uint64_t pc)
{
    return start_call(env, function, pc);
}

uint32_t HELPER(native_resume)(CPUArchState *env)
{
    return resume_call(env);
}

void HELPER(native_leaf)(CPUArchState *env, void *opaque)
{
    LidFunction *function = opaque;
    LidRegs regs LID_UNINITIALIZED;

    if (unlikely(function->observed)) {
        lid_function_observe(function);
    }
    abi_read_arguments(env, &regs, true);
    regs.slots = 0;
    abi_fpu_lend(env);
    lid_host_invoke(function->host, &regs, &regs);
    abi_fpu_reclaim(env);
    abi_write_results(env, &regs, function->has_floats);
}

static inline QEMU_ALWAYS_INLINE
bool call_exact(CPUArchState *env, LidFunction *function,
                const LidExactShape *shape, const uint64_t *integers)
{
    LidFloat floats[] = {
        { abi_scalar(env, 0) },
        { abi_scalar(env, 1) },
        { abi_scalar(env, 2) },
    };

    if (!abi_fpu_is_plain(env) ||
        !lid_call_exact(function, shape, integers, floats)) {
        return false;
    }
    if (unlikely(function->observed)) {
        lid_function_observe(function);
    }
    abi_fpu_set_scalar(env, 0, floats[0].bits);
    return true;
}

uint32_t HELPER(native_exact)(CPUArchState *env, void *opaque, uint64_t first,
                              uint64_t second)
{
    LidFunction *function = opaque;

    return call_exact(env, function, &function->shape,
                      (uint64_t[]) { first, second });
}

uint32_t HELPER(native_exact_floats)(CPUArchState *env, void *opaque)
{
    LidFunction *function = opaque;

    return call_exact(env, function, &function->shape, NULL);
}

uint32_t HELPER(native_exact_unary)(CPUArchState *env, void *function)
{
    return call_exact(env, function, &lid_unary_double, NULL);
}

uint32_t HELPER(native_is_host_memory)(uint64_t address)
{
    return address && !(address & ABI_POINTER_TAG) &&
           !host_memory_is_guests((void *)address);
}

uint32_t HELPER(native_is_unhooked)(uint64_t pc, const void *original,
                                    uint64_t size)
{
    return hook_is_absent(pc, original, size);
}

G_NORETURN void HELPER(native_stray)(void *opaque)
{
    const LidFunction *function = opaque;

    lid_fatal("the program has changed %s of %s, and goes on inside the "
              "guest's copy, which lacks the library's state: leave out its "
              "LID, %s", function->match.export.name,
              lid_soname(&function->usage->description),
              function->usage->description.file->path);
}

void HELPER(native_resolved)(uint64_t resolver, uint64_t result)
{
    WITH_MMAP_LOCK_GUARD() {
        gate_add_resolved(resolver, result);
    }
}
