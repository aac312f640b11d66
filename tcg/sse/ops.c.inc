/*
 * Generation of the SSE operations. Part of tcg.c, after the back end.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "tcg/sse/ops.h"

/* Spares the blocks without vectors a pass. Being stale does no harm. */
static __thread bool sse_block_has_ops;

static bool tcg_op_is_sse(TCGOpcode opc)
{
    return opc >= INDEX_op_sse_int && opc <= INDEX_op_sse_st;
}

static bool sse_writes_gpr(SseDesc desc)
{
    return desc.op == SSE_SIGN_MASK || desc.op == SSE_EXTRACT ||
           desc.op == SSE_TO_INTEGER || desc.op == SSE_FCOMI;
}

static bool sse_reads_gpr(SseDesc desc)
{
    return desc.op == SSE_FROM_GPR || desc.op == SSE_INSERT ||
           desc.op == SSE_FROM_INTEGER;
}

/* Whether an access goes through QEMU's own handling of an address. */
static bool sse_access_is_checked(MemOp memop)
{
    return (memop & MO_AMASK) || guest_base;
}

/*
 * Checks a guest address as an integer access would. The slow path exists
 * only to raise an alignment fault, so its data register is never used.
 */
static HostAddress sse_checked_address(TCGContext *s, TCGReg addr, MemOp memop,
                                       bool is_load)
{
    MemOpIdx oi = make_memop_idx(MO_64 | MO_ATOM_NONE | (memop & MO_AMASK), 0);
    HostAddress h;
    TCGLabelQemuLdst *label = prepare_host_addr(s, &h, addr, oi, is_load);

    if (label) {
        label->type = TCG_TYPE_I64;
        label->datalo_reg = addr;
        label->raddr = tcg_splitwx_to_rx(s->code_ptr);
    }
    return h;
}

#ifdef HOST_AARCH64
#include "aarch64/emit.c.inc"
#else
#include "x86_64/emit.c.inc"
#endif
#include "dead-stores.c.inc"

static TCGConstraintSetIndex sse_constraints(const TCGOp *op)
{
    if (op->opc == INDEX_op_sse_ld || op->opc == INDEX_op_sse_st) {
        return sse_access_constraints(op->opc == INDEX_op_sse_ld,
                                      sse_access_is_checked(op->args[5]));
    }
    return sse_host_constraints((SseDesc) { .word = op->args[5] });
}

static void tcg_out_sse(TCGContext *s, TCGOpcode opc, const TCGArg *args,
                        const int *const_args)
{
    bool is_load = opc == INDEX_op_sse_ld;

    if (opc == INDEX_op_sse_int || opc == INDEX_op_sse_float) {
        sse_out_op(s, (SseDesc) { .word = args[5] }, args);
    } else if (sse_access_is_checked(args[5])) {
        sse_out_checked_access(
            s, args[0], sse_checked_address(s, args[1], args[5], is_load),
            args[5], is_load);
    } else {
        sse_out_access(s, args[0], host_operand(args, const_args),
                       args[5], is_load);
    }
}

/* Every operation has four inputs. The unused ones repeat another. */
static void sse_emit(SseDesc desc, TCGArg r, TCGv_vec a, TCGArg b, TCGv_vec c)
{
    TCGv_vec limit = sse_host_limit(desc, c);
    TCGOp *op = tcg_emit_op(sse_is_float(desc) ? INDEX_op_sse_float
                                               : INDEX_op_sse_int, 6);
    bool has_c = sse_reads_c(desc);

    sse_block_has_ops = true;
    TCGOP_TYPE(op) = TCG_TYPE_V128;
    TCGOP_VECE(op) = desc.vece;
    op->args[0] = r;
    op->args[1] = tcgv_vec_arg(a);
    op->args[2] = b;
    op->args[3] = tcgv_vec_arg(has_c ? c : a);
    op->args[4] = tcgv_vec_arg(limit ?: a);
    op->args[5] = desc.word;
}

void tcg_gen_sse(SseDesc desc, TCGv_vec r, TCGv_vec a, TCGv_vec b)
{
    sse_emit(desc, tcgv_vec_arg(r), a, tcgv_vec_arg(b), NULL);
}

void tcg_gen_sse3(SseDesc desc, TCGv_vec r, TCGv_vec a, TCGv_vec b, TCGv_vec c)
{
    sse_emit(desc, tcgv_vec_arg(r), a, tcgv_vec_arg(b), c);
}

void tcg_gen_sse_to_gpr(SseDesc desc, TCGv_i64 r, TCGv_vec a, TCGv_vec b)
{
    sse_emit(desc, tcgv_i64_arg(r), a, tcgv_vec_arg(b), NULL);
}

void tcg_gen_sse_from_gpr(SseDesc desc, TCGv_vec r, TCGv_vec a, TCGv_i64 b)
{
    sse_emit(desc, tcgv_vec_arg(r), a, tcgv_i64_arg(b), NULL);
}

static void sse_emit_access(TCGOpcode opc, TCGv_vec value, TCGAddress address,
                            MemOp memop)
{
    TCGv_i64 flat = NULL, zero = tcg_constant_i64(0);
    TCGOp *op;

    if (sse_access_is_checked(memop)) {
        flat = tcg_temp_ebb_new_i64();
        tcg_gen_lea(flat, address, MO_64);
        address = (TCGAddress) { flat, flat };
    }
    op = tcg_emit_op(opc, 6);
    TCGOP_TYPE(op) = TCG_TYPE_V128;
    op->args[0] = tcgv_vec_arg(value);
    op->args[1] = tcgv_i64_arg(address.base ?: zero);
    op->args[2] = tcgv_i64_arg(address.index ?: zero);
    op->args[3] = address.shift;
    op->args[4] = address.displacement;
    op->args[5] = memop;
    if (flat) {
        tcg_temp_free_i64(flat);
    }
}

/* Vectors have no acquire or release form, so fences keep x86's order. */
void tcg_gen_sse_ld(TCGv_vec r, TCGAddress address, MemOp memop)
{
    sse_emit_access(INDEX_op_sse_ld, r, address, memop);
    if (SSE_HOST_REORDERS) {
        tcg_gen_mb(TCG_MO_LD_LD | TCG_MO_LD_ST | TCG_BAR_SC);
    }
}

void tcg_gen_sse_st(TCGv_vec a, TCGAddress address, MemOp memop)
{
    if (SSE_HOST_REORDERS) {
        tcg_gen_mb(TCG_MO_ST_ST | TCG_BAR_SC);
    }
    sse_emit_access(INDEX_op_sse_st, a, address, memop);
}
