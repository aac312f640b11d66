/*
 * What the gates of regions call, on an x86-64 host
 *
 * These do what gate-code.c emits, and spare the crossing to TCG's code.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "cpu.h"
#include "hw/registerfields.h"
#include "lid/call/prepare.h"
#include "lid/exact/exact.h"
#include "lid/object/host-object.h"
#include "linux-user/gates/full-call.h"
#include "linux-user/passthrough/hook.h"
#include "linux-user/passthrough/host-memory.h"
#include "target/fpu/host.h"
#include "target/gates.h"
#include "target/i386/regions/x86_64/units.h"

#define HELPER_H "linux-user/gates/gate-helper.h"
#include "exec/helper-proto.h.inc"
#undef HELPER_H

/* What a leaf's helper must see to. The ranges are in these registers. */
FIELD(LEAF, WRITTEN, 0, 4)
FIELD(LEAF, READ, 4, 4)
FIELD(LEAF, SIZE, 8, 4)
FIELD(LEAF, HAS_RANGES, 12, 1)
FIELD(LEAF, USES_ERRNO, 13, 1)
FIELD(LEAF, IS_INDIRECT, 14, 1)

/* Those of memmove(). */
#define COPYING_DUTIES                                                      \
    (R_LEAF_HAS_RANGES_MASK | R_EDI << R_LEAF_WRITTEN_SHIFT |               \
     R_ESI << R_LEAF_READ_SHIFT | R_EDX << R_LEAF_SIZE_SHIFT)

typedef uint64_t HostFunction(uint64_t, uint64_t, uint64_t, uint64_t, uint64_t,
                              uint64_t);

static bool skip(CPUX86State *env)
{
    return true;
}

static void call_fully(CPUX86State *env, LidFunction *function, vaddr pc,
                       GateResume *resume)
{
    release_any_units(env);
    resume(env, !start_call(env, function, pc));
}

static void resume_fully(CPUX86State *env, void *unused, vaddr pc,
                         GateResume *resume)
{
    release_any_units(env);
    resume(env, !resume_call(env));
}

static inline void call_host(CPUX86State *env, HostFunction *host)
{
    target_ulong *r = env->regs;

    r[R_EAX] = host(r[R_EDI], r[R_ESI], r[R_EDX], r[R_ECX], r[R_R8], r[R_R9]);
}

/* Ranges that overlap within one page fault before any byte has changed. */
static inline bool is_restartable(CPUX86State *env, unsigned duties)
{
    uint64_t written = env->regs[FIELD_EX32(duties, LEAF, WRITTEN)];
    uint64_t read = env->regs[FIELD_EX32(duties, LEAF, READ)];
    uint64_t size = env->regs[FIELD_EX32(duties, LEAF, SIZE)];
    uint64_t low = MIN(written, read), distance = MAX(written, read) - low;

    return distance >= size ||
           (low & ~TARGET_PAGE_MASK) + distance + size <= TARGET_PAGE_SIZE;
}

static inline QEMU_ALWAYS_INLINE
bool call_leaf(CPUX86State *env, LidFunction *function, vaddr pc,
               unsigned duties)
{
    NativeState *native = &env->native;
    bool uses_errno = FIELD_EX32(duties, LEAF, USES_ERRNO);

    if ((FIELD_EX32(duties, LEAF, HAS_RANGES) &&
         !is_restartable(env, duties)) ||
        (uses_errno && !native->guest_errno)) {
        release_any_units(env);
        return !helper_native_call(env, function, pc);
    }
    native->leaf = (uintptr_t)function | LEAF_IS_FUNCTION;
    signal_barrier();
    if (uses_errno) {
        *native->host_errno = *native->guest_errno;
    }
    if (FIELD_EX32(duties, LEAF, IS_INDIRECT)) {
        release_any_units(env);
        helper_native_leaf(env, function);
    } else {
        call_host(env, function->host);
    }
    if (uses_errno) {
        *native->guest_errno = *native->host_errno;
    }
    signal_barrier();
    native->leaf = 0;
    return true;
}

static bool call_any_leaf(CPUX86State *env, LidFunction *function, vaddr pc,
                          unsigned duties)
{
    return call_leaf(env, function, pc, duties);
}

static bool call_errno_leaf(CPUX86State *env, LidFunction *function, vaddr pc)
{
    return call_leaf(env, function, pc, R_LEAF_USES_ERRNO_MASK);
}

static bool call_copying_leaf(CPUX86State *env, LidFunction *function, vaddr pc)
{
    return call_leaf(env, function, pc, COPYING_DUTIES);
}

/* Brings the copy in env up to date, if that is all that a claim needs. */
static inline bool mxcsr_may_be_plain(CPUX86State *env)
{
    uint32_t mxcsr;

    if (frame_of(env_cpu(env))->mxcsr_is_in_env) {
        return true;
    }
    mxcsr = host_fpu_status();
    if ((mxcsr & (~MXCSR_FLAGS | MXCSR_INEXACT)) !=
        (MXCSR_MASKS | MXCSR_INEXACT)) {
        return false;
    }
    env->mxcsr = mxcsr;
    return true;
}

static bool call_exact_unary(CPUX86State *env, LidFunction *function)
{
    return mxcsr_may_be_plain(env) && helper_native_exact_unary(env, function);
}

static bool call_exact(CPUX86State *env, LidFunction *function, vaddr pc)
{
    bool accepted;

    if (!mxcsr_may_be_plain(env)) {
        return false;
    }
    env->native.leaf = pc;
    accepted = helper_native_exact(env, function, env->regs[R_EDI],
                                   env->regs[R_ESI]);
    env->native.leaf = 0;
    return accepted;
}

static bool call_on_host_memory(CPUX86State *env, HostFunction *host, vaddr pc)
{
    if (!env->regs[R_EDI] || host_memory_is_guests((void *)env->regs[R_EDI])) {
        return false;
    }
    env->native.leaf = pc;
    call_host(env, host);
    env->native.leaf = 0;
    return true;
}

static unsigned duties_of(const LidFunction *function)
{
    static const uint8_t registers[] = {
        R_EDI, R_ESI, R_EDX, R_ECX, R_R8, R_R9
    };
    unsigned written, read, size, duties = 0;

    if (lid_function_ranges(function, &written, &read, &size)) {
        duties = R_LEAF_HAS_RANGES_MASK |
                 registers[written] << R_LEAF_WRITTEN_SHIFT |
                 registers[read] << R_LEAF_READ_SHIFT |
                 registers[size] << R_LEAF_SIZE_SHIFT;
    }
    duties = FIELD_DP32(duties, LEAF, USES_ERRNO,
                        !(lid_function_flags(function) & LID_SYMBOL_PURE));
    return FIELD_DP32(duties, LEAF, IS_INDIRECT,
                      function->observed || function->has_floats);
}

static void describe_leaf(LidFunction *function, GateCall *call)
{
    unsigned duties = call->arguments[2] = duties_of(function);

    if (!duties) {
        call->helper = function->host;
        call->leaf = (uintptr_t)function | LEAF_IS_FUNCTION;
    } else if (duties == R_LEAF_USES_ERRNO_MASK) {
        call->helper = call_errno_leaf;
    } else if (duties == COPYING_DUTIES) {
        call->helper = call_copying_leaf;
    } else {
        call->helper = call_any_leaf;
    }
}

static void describe_function(LidFunction *function, GateCall *call)
{
    call->arguments[0] = (uintptr_t)function;
    call->vector_count = function->has_floats ? LID_FPRS : 0;
    switch (function->path) {
    case LID_PATH_SKIP:
        call->helper = skip;
        call->callback_stub = callback_stub;
        break;
    case LID_PATH_FULL:
        call->helper = call_fully;
        call->switches_stacks = true;
        call->callback_stub = callback_stub;
        break;
    case LID_PATH_LEAF:
        describe_leaf(function, call);
        call->callback_stub = callback_stub;
        break;
    case LID_PATH_EXACT:
        call->vector_count = ARRAY_SIZE(function->shape.floats);
        call->helper = function->plan->stub->gpr_count ||
                       memcmp(&function->shape, &lid_unary_double,
                              sizeof(LidExactShape))
                       ? (void *)call_exact : call_exact_unary;
        break;
    default:
        break;
    }
}

bool guest_gate_describe(vaddr pc, GateCall *call)
{
    GuardedGate guarded = hook_gate_at(pc);
    Gate gate = guarded.gate;

    *call = (GateCall) { .arguments[1] = pc };
    if (guarded.original.size) {
        return false;
    }
    switch (gate.kind) {
    case GATE_PLT:
        call->slot = gate.target;
        call->expected = &gate.function->entry;
        /* fall through */
    case GATE_FUNCTION:
        lid_function_prepare(gate.function);
        describe_function(gate.function, call);
        return true;
    case GATE_HEAP:
        call->helper = lid_host_is_visible ? call_on_host_memory : NULL;
        call->arguments[0] = gate.target;
        return true;
    case GATE_CALLBACK_RETURN:
        call->helper = resume_fully;
        call->vector_count = 2;
        call->switches_stacks = true;
        call->callback_stub = callback_stub;
        return true;
    default:
        return false;
    }
}
