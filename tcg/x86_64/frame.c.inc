/*
 * What TCG's blocks do for the sake of regions, on an x86-64 host.
 *
 * Regions keep the guest's vector registers in the host's, but TCG's code and
 * helpers want them in env. They move when they are first needed there.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#define FRAME_OFFSET(field) offsetof(Frame, field)

static intptr_t vectors_offset, vectors_stride;
static bool block_saves_vectors;

void tcg_pin_vectors(intptr_t offset, intptr_t stride)
{
    vectors_offset = offset;
    vectors_stride = stride;
}

/* Starts a short forward branch, which tcg_out_land() ends. */
static tcg_insn_unit *tcg_out_skip(TCGContext *s, int jcc)
{
    tcg_out8(s, OPC_JCC_short + jcc);
    tcg_out8(s, 0);
    return s->code_ptr;
}

static void tcg_out_land(TCGContext *s, tcg_insn_unit *skip)
{
    if (skip) {
        g_assert(s->code_ptr - skip <= INT8_MAX);
        skip[-1] = s->code_ptr - skip;
    }
}

static void tcg_out_copy_to_frame(TCGContext *s, intptr_t to, intptr_t from)
{
    tcg_out_ld(s, TCG_TYPE_PTR, TCG_REG_RAX, TCG_AREG0, from);
    tcg_out_st(s, TCG_TYPE_PTR, TCG_REG_RAX, TCG_REG_RSP, to);
}

static void tcg_out_env_bias(TCGContext *s)
{
    if (region_env_bias) {
        tcg_out_addi_ptr(s, TCG_REG_RSI, TCG_AREG0, region_env_bias);
    }
}

static void tcg_out_goto_rsi(TCGContext *s)
{
    TCGReg block = region_env_bias ? TCG_REG_RDX : TCG_REG_RSI;

    tcg_out_mov(s, TCG_TYPE_PTR, block, TCG_REG_RSI);
    tcg_out_env_bias(s);
    tcg_out_modrm(s, OPC_GRP5, EXT5_JMPN_Ev, block);
}

static void tcg_out_enter_guest(TCGContext *s)
{
    if (region_env_bias) {
        tcg_out_goto_rsi(s);
    }
    if (!regions_use_frame) {
        return;
    }
    tcg_out_st(s, TCG_TYPE_PTR, TCG_REG_RSP, TCG_AREG0,
               LINKS_OFFSET(host_saved[0]));
    tcg_out_st(s, TCG_TYPE_PTR, TCG_AREG0, TCG_REG_RSP, FRAME_OFFSET(env));
    tcg_out_copy_to_frame(s, FRAME_OFFSET(ring), LINKS_OFFSET(returns.start));
    tcg_out_copy_to_frame(s, FRAME_OFFSET(table), LINKS_OFFSET(table));
    for (int i = 0; i < REGION_STUBS; i++) {
        tcg_out_copy_to_frame(s, FRAME_OFFSET(stubs[i]),
                              LINKS_OFFSET(host_stubs[i]));
    }
    tcg_out_sti(s, TCG_TYPE_I32, NOTHING_CLAIMED | true << 16, TCG_REG_RSP,
                FRAME_OFFSET(x87_is_in_env));
}

static void tcg_out_save_vectors_unless(TCGContext *s, int jcc)
{
    tcg_insn_unit *saved = tcg_out_skip(s, jcc);

    tcg_out_modrm_offset(s, OPC_GRP5, EXT5_CALLN_Ev, TCG_AREG0,
                         LINKS_OFFSET(host_stubs[STUB_SAVE_VECTORS]));
    tcg_out_land(s, saved);
}

/* This also takes back what regions have claimed. */
static void tcg_out_save_vectors(TCGContext *s)
{
    tcg_out_modrm_offset(s, OPC_ARITH_EbIb, ARITH_CMP, TCG_REG_RSP,
                         FRAME_OFFSET(vectors_are_in_env));
    tcg_out8(s, false);
    tcg_out_save_vectors_unless(s, JCC_JNE);
}

/* The comparison also reads vectors_are_in_env, which is above. */
static void tcg_out_end_claims(TCGContext *s)
{
    tcg_out_modrm_offset(s, OPC_ARITH_EvIz, ARITH_CMP, TCG_REG_RSP,
                         FRAME_OFFSET(x87_is_in_env));
    tcg_out32(s, NOTHING_CLAIMED);
    tcg_out_save_vectors_unless(s, JCC_JAE);
}

static bool op_uses_vectors(const TCGOp *op)
{
    bool accesses_host = (op->opc >= INDEX_op_ld8u_i32 &&
                          op->opc <= INDEX_op_st_i32) ||
                         (op->opc >= INDEX_op_ld8u_i64 &&
                          op->opc <= INDEX_op_st_i64);

    return (tcg_op_defs[op->opc].flags & TCG_OPF_VECTOR) ||
           op->opc == INDEX_op_qemu_ld_i128 ||
           op->opc == INDEX_op_qemu_st_i128 ||
           (accesses_host && arg_temp(op->args[1]) == tcgv_ptr_temp(tcg_env) &&
            op->args[2] - vectors_offset < 16 * vectors_stride);
}

static void tcg_out_begin_block(TCGContext *s)
{
    const TCGOp *op;

    block_saves_vectors = false;
    if (!regions_use_frame) {
        return;
    }
    QTAILQ_FOREACH(op, &s->ops, link) {
        if (op_uses_vectors(op)) {
            block_saves_vectors = true;
            tcg_out_save_vectors(s);
            return;
        }
    }
}

static void tcg_out_before_call(TCGContext *s, TCGOp *op)
{
    if (!regions_use_frame || block_saves_vectors) {
        return;
    }
    if (tcg_call_flags(op) & TCG_CALL_ENDS_VECTORS) {
        tcg_out_end_claims(s);
    } else {
        tcg_out_save_vectors(s);
    }
}
