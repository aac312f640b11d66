/*
 * TCG operations that we add for front ends.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "tcg/tcg-op-common.h"
#include "tcg-target-mo.h"
#include "user/guest-base.h"
#include "tcg/ops.h"
#include "tcg/techniques.h"

#define EMIT(opc, type, ...) \
    emit(opc, type, (TCGArg[]){ __VA_ARGS__ }, \
         sizeof((TCGArg[]){ __VA_ARGS__ }) / sizeof(TCGArg))

static inline TCGOp *emit(TCGOpcode opc, TCGType type,
                          const TCGArg *args, unsigned count)
{
    TCGOp *op = tcg_emit_op(opc, count);

    TCGOP_TYPE(op) = type;
    memcpy(op->args, args, count * sizeof(*args));
    return op;
}

static TCGArg arg(TCGv_i64 value)
{
    return tcgv_i64_arg(value);
}

static TCGArg arg_or_zero(TCGv_i64 value)
{
    return arg(value ?: tcg_constant_i64(0));
}

static bool may_link_to(uint64_t target)
{
    const uint64_t page_size = 4096;

    return technique_on(TECHNIQUE_CHAINING) ||
           (target ^ tcg_ctx->gen_tb->pc) < page_size;
}

void tcg_gen_jump_direct(uint64_t target)
{
    if (may_link_to(target)) {
        EMIT(INDEX_op_jump_direct, TCG_TYPE_I64, target);
    } else {
        tcg_gen_jump_indirect(tcg_constant_i64(target));
    }
}

void tcg_gen_jump_indirect(TCGv_i64 target)
{
    EMIT(INDEX_op_jump_indirect, TCG_TYPE_I64, arg(target));
}

void tcg_gen_call_direct(uint64_t target, uint64_t return_pc, TCGv_i64 sp)
{
    if (!technique_on(TECHNIQUE_RETURNS)) {
        tcg_gen_jump_direct(target);
    } else if (may_link_to(target)) {
        EMIT(INDEX_op_call_direct, TCG_TYPE_I64, arg(sp), target, return_pc);
    } else {
        tcg_gen_call_indirect(tcg_constant_i64(target), return_pc, sp);
    }
}

void tcg_gen_call_indirect(TCGv_i64 target, uint64_t return_pc, TCGv_i64 sp)
{
    if (technique_on(TECHNIQUE_RETURNS)) {
        EMIT(INDEX_op_call_indirect, TCG_TYPE_I64,
             arg(target), arg(sp), return_pc);
    } else {
        tcg_gen_jump_indirect(target);
    }
}

void tcg_gen_return_to(TCGv_i64 target, TCGv_i64 sp)
{
    if (technique_on(TECHNIQUE_RETURNS)) {
        EMIT(INDEX_op_return_to, TCG_TYPE_I64, arg(target), arg(sp));
    } else {
        tcg_gen_jump_indirect(target);
    }
}

void tcg_gen_host_address(TCGv_ptr result, const void *address)
{
    const char *byte = address;

    g_assert(byte >= __executable_start && byte < _end);
    tcg_gen_ld_ptr(result, tcg_env, NEG_OFFSET(links.executable));
    tcg_gen_addi_ptr(result, result, byte - __executable_start);
}

static void emit_addressing(TCGOpcode opc, TCGv_i64 value, TCGAddress address,
                            MemOp memop)
{
    EMIT(opc, TCG_TYPE_I64, arg(value),
         arg_or_zero(address.base), arg_or_zero(address.index),
         address.shift, address.displacement, memop);
}

void tcg_gen_lea(TCGv_i64 result, TCGAddress address, MemOp size)
{
    if (address.base && !address.index && !address.displacement) {
        tcg_gen_ext_i64(result, address.base, size);
    } else {
        emit_addressing(INDEX_op_lea, result, address, size);
    }
}

static TCGv_i64 flatten(TCGAddress address)
{
    TCGv_i64 result = tcg_temp_new_i64();

    tcg_gen_lea(result, address, MO_64);
    return result;
}

/* User mode has no use for an MMU index. */
#define ANY_MMU_INDEX 0

void tcg_gen_guest_load(TCGv_i64 value, TCGAddress address, MemOp memop)
{
    if (guest_base) {
        tcg_gen_qemu_ld_i64_chk(value, tcgv_i64_temp(flatten(address)),
                                ANY_MMU_INDEX, memop | MO_LE, TCG_TYPE_I64);
    } else {
        emit_addressing(INDEX_op_guest_load, value, address, memop);
    }
}

void tcg_gen_guest_store(TCGv_i64 value, TCGAddress address, MemOp memop)
{
    if (guest_base) {
        tcg_gen_qemu_st_i64_chk(value, tcgv_i64_temp(flatten(address)),
                                ANY_MMU_INDEX, memop | MO_LE, TCG_TYPE_I64);
    } else {
        emit_addressing(INDEX_op_guest_store, value, address, memop);
    }
}

void tcg_gen_narrow_op(TCGOpcode opc, TCGv_i64 result, TCGv_i64 a, TCGv_i64 b)
{
    TCGOp *op = EMIT(opc, TCG_TYPE_I32, arg(result), arg(a), arg(b));

    TCGOP_FLAGS(op) = TCGOP_NARROW;
}

void tcg_gen_narrow_brcond(TCGCond cond, TCGv_i64 a, TCGv_i64 b,
                           TCGLabel *label)
{
    TCGOp *next = tcg_ctx->emit_before_op, *op;

    /* This also records the use of the label. */
    tcg_gen_brcond_i32(cond, (TCGv_i32)a, (TCGv_i32)b, label);
    op = next ? QTAILQ_PREV(next, link) : tcg_last_op();
    TCGOP_FLAGS(op) = TCGOP_NARROW;
}

void tcg_gen_narrow_setcond(TCGCond cond, TCGv_i64 result,
                            TCGv_i64 a, TCGv_i64 b)
{
    TCGOp *op = EMIT(INDEX_op_setcond_i32, TCG_TYPE_I32,
                     arg(result), arg(a), arg(b), cond);

    TCGOP_FLAGS(op) = TCGOP_NARROW;
}

void tcg_gen_narrow_movcond(TCGCond cond, TCGv_i64 result,
                            TCGv_i64 a, TCGv_i64 b,
                            TCGv_i64 if_true, TCGv_i64 if_false)
{
    TCGOp *op = EMIT(INDEX_op_movcond_i32, TCG_TYPE_I32, arg(result),
                     arg(a), arg(b), arg(if_true), arg(if_false), cond);

    TCGOP_FLAGS(op) = TCGOP_NARROW;
}

void tcg_gen_locked_fence(void)
{
    /* An x86 host's own locked instruction is fence enough. */
    if (!(TCG_TARGET_DEFAULT_MO & TCG_MO_LD_LD)) {
        tcg_gen_mb(TCG_MO_ALL | TCG_BAR_SC);
    }
}
