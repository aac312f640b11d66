/*
 * Starting, stopping and resuming a full call. Each caller gets its own copy.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_GATES_FULL_CALL_H
#define LINUX_USER_GATES_FULL_CALL_H

#include "qemu/rcu.h"
#include "qemu.h"
#include "user-internals.h"
#include "accel/tcg/tb-context.h"
#include "exec/exec-all.h"
#include "lid/call/prepare.h"
#include "lid/call/stack.h"
#include "linux-user/gates/abi/abi.h"
#include "linux-user/gates/callback-stub.h"
#include "linux-user/passthrough/native-signal.h"
#include "tcg/links.h"

/* What a stopped call leaves on the guest's stack. */
typedef struct StoppedFrame {
    LidTicket ticket;
    AbiFrameRecord record;
} StoppedFrame;

void gate_share_errno(CPUArchState *env);

/* Does what the rest of the gate's block would, which may be gone. */
G_NORETURN void gate_leave_block(CPUArchState *env, LidEvent event);

static inline bool is_alone(void)
{
    return !CPU_NEXT(first_cpu);
}

/* The guest's stack is as at the gate, which is at @pc, before and after. */
static inline void push_frame(CPUArchState *env, LidCall *call, uint64_t pc,
                              const LidRegs *args)
{
    StoppedFrame *frame = (StoppedFrame *)abi_regs(env)[ABI_SP] - 1;
    size_t slots = args ? args->slots : 0;
    uint64_t *sp = (uint64_t *)((uintptr_t)((uint64_t *)frame - slots) & -16);

    env->native.leaf = pc;      /* the stack may overflow */
    signal_barrier();
    frame->record = abi_frame_record(env);
    if (slots) {
        memcpy(sp, args->stack, slots * 8);
    }
    lid_ticket_write(&frame->ticket, call);
    signal_barrier();
    env->native.leaf = 0;

    abi_regs(env)[ABI_FP] = (uintptr_t)&frame->record;
    abi_regs(env)[ABI_SP] = (uintptr_t)sp;
}

static inline LidCall *pop_frame(CPUArchState *env)
{
    StoppedFrame *frame = container_of((AbiFrameRecord *)abi_regs(env)[ABI_FP],
                                       StoppedFrame, record);
    LidCall *call = lid_ticket_redeem(&frame->ticket, is_alone());

    if (unlikely(!call)) {
        lid_fatal("a callback returned to a native call that was given up: "
                  "too many wait on stacks that the program has copied away");
    }
    abi_leave_frame(env, frame->record);
    abi_regs(env)[ABI_SP] = (uintptr_t)(frame + 1);
    return call;
}

/*
 * Other threads must not wait for a native call, so this one stops counting as
 * running, as in a system call. Only the guest can start another, so a lone
 * thread saves itself those barriers.
 */
static inline QEMU_ALWAYS_INLINE
bool run_call(CPUArchState *env, LidCall *call, uint64_t pc)
{
    CPUState *cpu = env_cpu(env);
    TaskState *task = get_task_state(cpu);
    bool alone = is_alone(), flushed = false;
    unsigned flushes = tb_ctx.tb_flush_count;
    LidEvent event;

    if (unlikely(!env->native.guest_errno)) {
        gate_share_errno(env);
    }
    if (!alone) {
        rcu_read_unlock();
        cpu_exec_end(cpu);
    }
    abi_fpu_lend(env);
    lid_thread.current = call;
    signal_barrier();
    if (unlikely(task->signal_pending)) {
        native_signal_retry();
    }

    event = lid_call_run(&lid_thread, call);

    lid_thread.current = NULL;
    signal_barrier();
    abi_fpu_reclaim(env);
    if (!alone) {
        cpu_exec_start(cpu);
        rcu_read_lock();
        flushed = flushes != qatomic_read(&tb_ctx.tb_flush_count) ||
                  links_need_dispatcher(cpu);
    }

    if (likely(event == LID_RETURNED)) {
        abi_write_results(env, &call->regs, call->function->has_floats);
        lid_call_free(&lid_thread, call);
    } else if (event == LID_CALLING_BACK) {
        push_frame(env, call, pc, call->callback_args);
        abi_write_arguments(env, call->callback_args, call->slot);
        abi_regs(env)[ABI_SCRATCH] = call->target;
    } else {
        push_frame(env, call, pc, NULL);
    }
    if (unlikely(flushed || task->signal_pending || event == LID_INTERRUPTED)) {
        gate_leave_block(env, event);
    }
    return event == LID_CALLING_BACK;
}

static inline QEMU_ALWAYS_INLINE
bool start_call(CPUArchState *env, LidFunction *function, uint64_t pc)
{
    LidCall *call = lid_call_new(&lid_thread, function);

    if (unlikely(function->observed)) {
        lid_function_observe(function);
    }
    abi_read_arguments(env, &call->regs, function->has_floats);
    return run_call(env, call, pc);
}

static inline QEMU_ALWAYS_INLINE bool resume_call(CPUArchState *env)
{
    LidCall *call = pop_frame(env);

    if (likely(call->event == LID_CALLING_BACK)) {
        abi_read_results(env, call->callback_results);
    }
    return run_call(env, call, CALLBACK_RETURN);
}

#endif
