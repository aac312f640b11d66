/*
 * Native calls, as the x86-64 guest makes them
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu/rcu.h"
#include "qemu.h"
#include "user-internals.h"
#include "accel/tcg/tb-context.h"
#include "exec/exec-all.h"
#include "lid/call/prepare.h"
#include "lid/call/stack.h"
#include "lid/exact/exact.h"
#include "linux-user/passthrough/gate.h"
#include "linux-user/passthrough/hook.h"
#include "linux-user/passthrough/host-memory.h"
#include "linux-user/passthrough/native-signal.h"
#include "linux-user/x86_64/gates/callback-stub.h"
#include "target/i386/fpu/native.h"
#include "tcg/links.h"
#ifdef HOST_X86_64
#include "linux-user/x86_64/gates/native-call.h"
#include "target/i386/regions/x86_64/units.h"
#endif

#define HELPER_H "linux-user/x86_64/gates/gate-helper.h"
#include "exec/helper-proto.h.inc"
#undef HELPER_H

/* What a stopped call leaves under the return address. %rbp points to @rbp. */
typedef struct StoppedFrame {
    LidTicket ticket;
    uint64_t rbp;
} StoppedFrame;

static const int argument_registers[] = {
    R_EDI, R_ESI, R_EDX, R_ECX, R_R8, R_R9
};

static inline void read_arguments(CPUX86State *env, LidRegs *regs, bool floats)
{
#pragma GCC unroll 8
    for (int i = 0; i < ARRAY_SIZE(argument_registers); i++) {
        regs->gpr[i] = env->regs[argument_registers[i]];
    }
    if (floats) {
#pragma GCC unroll 8
        for (int i = 0; i < LID_FPRS; i++) {
            regs->fpr[i] = env->xmm_regs[i].ZMM_Q(0);
        }
    }
    regs->stack = (uint64_t *)env->regs[R_ESP] + 1;
}

static inline void write_arguments(CPUX86State *env, const LidRegs *regs)
{
#pragma GCC unroll 8
    for (int i = 0; i < ARRAY_SIZE(argument_registers); i++) {
        env->regs[argument_registers[i]] = regs->gpr[i];
    }
#pragma GCC unroll 8
    for (int i = 0; i < LID_FPRS; i++) {
        x86_fpu_set_scalar(env, i, regs->fpr[i]);
    }
    env->regs[R_EAX] = LID_FPRS;
}

static inline void read_results(CPUX86State *env, LidRegs *regs)
{
    regs->gpr[0] = env->regs[R_EAX];
    regs->gpr[1] = env->regs[R_EDX];
    regs->fpr[0] = env->xmm_regs[0].ZMM_Q(0);
    regs->fpr[1] = env->xmm_regs[1].ZMM_Q(0);
}

static inline void write_results(CPUX86State *env, const LidRegs *regs)
{
    env->regs[R_EAX] = regs->gpr[0];
    env->regs[R_EDX] = regs->gpr[1];
    x86_fpu_set_scalar(env, 0, regs->fpr[0]);
    x86_fpu_set_scalar(env, 1, regs->fpr[1]);
}

static inline bool is_alone(void)
{
    return !CPU_NEXT(first_cpu);
}

/* errno is at one offset from the thread pointer in every thread. */
static G_GNUC_NO_INLINE void share_errno(CPUX86State *env)
{
    static int64_t offset;
    LidThread *thread = &lid_thread;

    if (thread->guest_errno != thread->host_errno) {
        offset = (uintptr_t)thread->guest_errno - env->segs[R_FS].base;
    }
    if (offset) {
        thread->host_errno = &errno;
        thread->guest_errno = (int *)(env->segs[R_FS].base + offset);
        env->native.host_errno = thread->host_errno;
        env->native.guest_errno = thread->guest_errno;
    }
}

/* The guest's stack is as at the gate, which is at @pc, before and after. */
static inline void push_frame(CPUX86State *env, LidCall *call, uint64_t pc,
                              const LidRegs *args)
{
    StoppedFrame *frame = (StoppedFrame *)env->regs[R_ESP] - 1;
    size_t slots = args ? args->slots : 0;
    uint64_t *sp = (uint64_t *)((uintptr_t)((uint64_t *)frame - slots) & -16);

    env->native.leaf = pc;      /* the stack may overflow */
    signal_barrier();
    frame->rbp = env->regs[R_EBP];
    if (slots) {
        memcpy(sp, args->stack, slots * 8);
    }
    lid_ticket_write(&frame->ticket, call);
    signal_barrier();
    env->native.leaf = 0;

    env->regs[R_EBP] = (uintptr_t)&frame->rbp;
    env->regs[R_ESP] = (uintptr_t)sp;
}

static inline LidCall *pop_frame(CPUX86State *env)
{
    StoppedFrame *frame = container_of((uint64_t *)env->regs[R_EBP],
                                       StoppedFrame, rbp);
    LidCall *call = lid_ticket_redeem(&frame->ticket, is_alone());

    if (unlikely(!call)) {
        lid_fatal("a callback returned to a native call that was given up: "
                  "too many wait on stacks that the program has copied away");
    }
    env->regs[R_EBP] = frame->rbp;
    env->regs[R_ESP] = (uintptr_t)(frame + 1);
    return call;
}

/* Does what the rest of the gate's block would, which may be gone. */
static G_NORETURN void leave_block(CPUX86State *env, LidEvent event)
{
    switch (event) {
    case LID_RETURNED:
        env->eip = *(uint64_t *)env->regs[R_ESP];
        env->regs[R_ESP] += 8;
        break;
    case LID_CALLING_BACK:
        env->eip = callback_stub;
        break;
    case LID_INTERRUPTED:
        env->eip = CALLBACK_RETURN;
        break;
    }
    native_signal_cancel_retry();
    native_signal_raise(env_cpu(env));
}

/*
 * Other threads must not wait for a native call, so this one stops counting as
 * running, as in a system call. Only the guest can start another, so a lone
 * thread saves itself those barriers.
 */
static inline QEMU_ALWAYS_INLINE
bool run_call(CPUX86State *env, LidCall *call, uint64_t pc)
{
    CPUState *cpu = env_cpu(env);
    TaskState *task = get_task_state(cpu);
    bool alone = is_alone(), flushed = false;
    unsigned flushes = tb_ctx.tb_flush_count;
    LidEvent event;

    if (unlikely(!env->native.guest_errno)) {
        share_errno(env);
    }
    if (!alone) {
        rcu_read_unlock();
        cpu_exec_end(cpu);
    }
    x86_fpu_lend(env);
    lid_thread.current = call;
    signal_barrier();
    if (unlikely(task->signal_pending)) {
        native_signal_retry();
    }

    event = lid_call_run(&lid_thread, call);

    lid_thread.current = NULL;
    signal_barrier();
    x86_fpu_reclaim(env);
    if (!alone) {
        cpu_exec_start(cpu);
        rcu_read_lock();
        flushed = flushes != qatomic_read(&tb_ctx.tb_flush_count) ||
                  links_need_dispatcher(cpu);
    }

    if (likely(event == LID_RETURNED)) {
        write_results(env, &call->regs);
        lid_call_free(&lid_thread, call);
    } else if (event == LID_CALLING_BACK) {
        push_frame(env, call, pc, call->callback_args);
        write_arguments(env, call->callback_args);
        env->regs[R_R11] = call->target;
    } else {
        push_frame(env, call, pc, NULL);
    }
    if (unlikely(flushed || task->signal_pending || event == LID_INTERRUPTED)) {
        leave_block(env, event);
    }
    return event == LID_CALLING_BACK;
}

static inline QEMU_ALWAYS_INLINE
bool start_call(CPUX86State *env, LidFunction *function, uint64_t pc)
{
    LidCall *call = lid_call_new(&lid_thread, function);

    if (unlikely(function->observed)) {
        lid_function_observe(function);
    }
    read_arguments(env, &call->regs, function->has_floats);
    return run_call(env, call, pc);
}

static inline QEMU_ALWAYS_INLINE bool resume_call(CPUX86State *env)
{
    LidCall *call = pop_frame(env);

    if (likely(call->event == LID_CALLING_BACK)) {
        read_results(env, call->callback_results);
    }
    return run_call(env, call, CALLBACK_RETURN);
}

uint32_t HELPER(native_call)(CPUX86State *env, void *function, uint64_t pc)
{
    return start_call(env, function, pc);
}

uint32_t HELPER(native_resume)(CPUX86State *env)
{
    return resume_call(env);
}

#ifdef HOST_X86_64
void x86_gate_call_fully(CPUX86State *env, LidFunction *function, vaddr pc,
                         GateResume *resume)
{
    release_any_units(env);
    resume(env, !start_call(env, function, pc));
}

void x86_gate_resume(CPUX86State *env, void *unused, vaddr pc,
                     GateResume *resume)
{
    release_any_units(env);
    resume(env, !resume_call(env));
}
#endif

void HELPER(native_leaf)(CPUX86State *env, void *opaque)
{
    LidFunction *function = opaque;
    LidRegs regs LID_UNINITIALIZED;

    if (unlikely(function->observed)) {
        lid_function_observe(function);
    }
    read_arguments(env, &regs, true);
    regs.slots = 0;
    x86_fpu_lend(env);
    lid_host_invoke(function->host, &regs, &regs);
    x86_fpu_reclaim(env);
    write_results(env, &regs);
}

static inline QEMU_ALWAYS_INLINE
bool call_exact(CPUX86State *env, LidFunction *function,
                const LidExactShape *shape, const uint64_t *integers)
{
    LidFloat floats[] = {
        { env->xmm_regs[0].ZMM_Q(0) },
        { env->xmm_regs[1].ZMM_Q(0) },
        { env->xmm_regs[2].ZMM_Q(0) },
    };

    if (!x86_fpu_is_plain(env) ||
        !lid_call_exact(function, shape, integers, floats)) {
        return false;
    }
    if (unlikely(function->observed)) {
        lid_function_observe(function);
    }
    x86_fpu_set_scalar(env, 0, floats[0].bits);
    return true;
}

uint32_t HELPER(native_exact)(CPUX86State *env, void *opaque, uint64_t first,
                              uint64_t second)
{
    LidFunction *function = opaque;

    return call_exact(env, function, &function->shape,
                      (uint64_t[]) { first, second });
}

uint32_t HELPER(native_exact_floats)(CPUX86State *env, void *opaque)
{
    LidFunction *function = opaque;

    return call_exact(env, function, &function->shape, NULL);
}

uint32_t HELPER(native_exact_unary)(CPUX86State *env, void *function)
{
    return call_exact(env, function, &lid_unary_double, NULL);
}

uint32_t HELPER(native_is_host_memory)(uint64_t address)
{
    return address && !host_memory_is_guests((void *)address);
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
