/*
 * Host and guest addresses, and guest memory, on an AArch64 host.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#define INSN_LDAPRB 0x38bfc000  /* the size goes in the top two bits */
#define INSN_STLRB 0x089ffc00
#define INDEX_IS_SCALED (1 << 12)

static void tcg_out_code_address(TCGContext *s, TCGReg reg, const void *code)
{
    tcg_out_insn(s, 3406, ADR, reg, tcg_pcrel_diff(s, code));
}

static TCGReg tcg_out_return_address(TCGContext *s,
                                     const TCGLabelQemuLdst *ldst, int reg)
{
    /* The helpers that take one have at most six arguments. */
    g_assert(reg >= 0);
    tcg_out_code_address(s, reg, ldst->raddr);
    return reg;
}

/* May use TMP1, which neither register may be. */
static void tcg_out_add_constant(TCGContext *s, TCGType type, TCGReg result,
                                 TCGReg source, int64_t addend)
{
    uint64_t magnitude = uabs64(addend);
    AArch64Insn insn = addend < 0 ? I3401_SUBI : I3401_ADDI;

    if (magnitude > 0xffffff) {
        tcg_out_movi(s, TCG_TYPE_I64, TCG_REG_TMP1, addend);
        tcg_out_insn(s, 3502, ADD, type, result, source, TCG_REG_TMP1);
        return;
    }
    if (magnitude > 0xfff) {
        tcg_out_insn_3401(s, insn, type, result, source, magnitude & 0xfff000);
        source = result;
    }
    if (magnitude & 0xfff || !magnitude) {
        tcg_out_insn_3401(s, insn, type, result, source, magnitude & 0xfff);
    }
}

static void tcg_out_call_helper(TCGContext *s, const void *helper)
{
    tcg_out_ld(s, TCG_TYPE_PTR, TCG_REG_TMP0, TCG_AREG0,
               LINKS_OFFSET(executable));
    tcg_out_add_constant(s, TCG_TYPE_PTR, TCG_REG_TMP0, TCG_REG_TMP0,
                         helper_offset(helper));
    tcg_out_insn(s, 3207, BLR, TCG_REG_TMP0);
}

static void tcg_out_lea(TCGContext *s, TCGReg reg, HostOperand m, MemOp size)
{
    TCGType type = size == MO_64 ? TCG_TYPE_I64 : TCG_TYPE_I32;

    if (m.index >= 0) {
        tcg_out_insn(s, 3502S, ADD_LSL, type, reg,
                     m.base < 0 ? TCG_REG_XZR : m.base, m.index, m.shift);
        if (m.displacement) {
            tcg_out_add_constant(s, type, reg, reg, m.displacement);
        }
    } else if (m.base >= 0) {
        tcg_out_add_constant(s, type, reg, m.base, m.displacement);
    } else {
        tcg_out_movi(s, type, reg, m.displacement);
    }
}

/* @insn is in the form I3312. */
static void tcg_out_access(TCGContext *s, AArch64Insn insn, TCGReg reg,
                           HostOperand m, MemOp size)
{
    bool index_fits = m.index >= 0 && (m.shift == 0 || m.shift == size);
    bool offset_fits = m.displacement >= -256 &&
                       (m.displacement < 256 ||
                        (m.displacement & ~(0xfff << size)) == 0);

    if (index_fits && m.base < 0) {
        tcg_out_movi(s, TCG_TYPE_I64, TCG_REG_TMP0, m.displacement);
        m.base = TCG_REG_TMP0;
        m.displacement = 0;
    }
    if (index_fits && !m.displacement) {
        tcg_out_ldst_r(s, insn | (m.shift ? INDEX_IS_SCALED : 0), reg, m.base,
                       TCG_TYPE_I64, m.index);
    } else if (m.index < 0 && m.base >= 0 && offset_fits) {
        tcg_out_ldst(s, insn, reg, m.base, m.displacement, size);
    } else {
        /* Leave to the access what of the displacement it can take. */
        int32_t offset = offset_fits ? m.displacement
                                     : m.displacement & 0xfff & -(1 << size);

        m.displacement -= offset;
        tcg_out_lea(s, TCG_REG_TMP0, m, MO_64);
        tcg_out_ldst(s, insn, reg, TCG_REG_TMP0, offset, size);
    }
}

static TCGReg tcg_out_address_in_reg(TCGContext *s, HostOperand m)
{
    if (m.base >= 0 && m.index < 0 && !m.displacement) {
        return m.base;
    }
    tcg_out_lea(s, TCG_REG_TMP0, m, MO_64);
    return TCG_REG_TMP0;
}

static bool needs_ordering(TCGContext *s)
{
    return s->gen_tb->cflags & CF_PARALLEL;
}

/*
 * Acquire and release accesses fault when misaligned. Unless @size rules that
 * out, this emits a test that skips the next @count instructions if aligned.
 */
static bool tcg_out_if_misaligned(TCGContext *s, TCGReg address, MemOp size,
                                  int count)
{
    if (size == MO_8) {
        return false;
    }
    tcg_out_logicali(s, I3404_ANDSI, TCG_TYPE_I32, TCG_REG_XZR, address,
                     (1 << size) - 1);
    tcg_out_insn(s, 3202, B_C, TCG_COND_EQ, count + 1);
    return true;
}

static const AArch64Insn load_insns[MO_SSIZE + 1] = {
    [MO_UB] = I3312_LDRB, [MO_SB] = I3312_LDRSBX,
    [MO_UW] = I3312_LDRH, [MO_SW] = I3312_LDRSHX,
    [MO_UL] = I3312_LDRW, [MO_SL] = I3312_LDRSWX,
    [MO_UQ] = I3312_LDRX, [MO_SQ] = I3312_LDRX,
};

static const AArch64Insn store_insns[] = {
    I3312_STRB, I3312_STRH, I3312_STRW, I3312_STRX,
};

static void tcg_out_load_acquire(TCGContext *s, TCGReg reg, TCGReg address,
                                 MemOp memop)
{
    MemOp size = memop & MO_SIZE;

    if (tcg_out_if_misaligned(s, address, size, 3)) {
        tcg_out_ldst(s, load_insns[size], reg, address, 0, size);
        tcg_out_mb(s, TCG_MO_LD_LD | TCG_MO_LD_ST);
        tcg_out_insn(s, 3206, B, 2);
    }
    tcg_out32(s, INSN_LDAPRB | (uint32_t)size << 30 | address << 5 | reg);
    if (memop & MO_SIGN && size != MO_64) {
        tcg_out_sxt(s, TCG_TYPE_I64, size, reg, reg);
    }
}

static void tcg_out_store_release(TCGContext *s, TCGReg reg, TCGReg address,
                                  MemOp size)
{
    if (tcg_out_if_misaligned(s, address, size, 3)) {
        tcg_out_mb(s, TCG_MO_ST_ST);
        tcg_out_ldst(s, store_insns[size], reg, address, 0, size);
        tcg_out_insn(s, 3206, B, 2);
    }
    tcg_out32(s, INSN_STLRB | (uint32_t)size << 30 | address << 5 | reg);
}

/* x86 order: a load precedes all that follows; a store follows all before. */

static void tcg_out_guest_load(TCGContext *s, TCGReg reg, HostOperand m,
                               MemOp memop)
{
    if (needs_ordering(s) && technique_on(TECHNIQUE_ORDERING) &&
        (cpuinfo & CPUINFO_LRCPC)) {
        tcg_out_load_acquire(s, reg, tcg_out_address_in_reg(s, m), memop);
        return;
    }
    tcg_out_access(s, load_insns[memop], reg, m, memop & MO_SIZE);
    if (needs_ordering(s)) {
        tcg_out_mb(s, TCG_MO_LD_LD | TCG_MO_LD_ST);
    }
}

static void tcg_out_guest_store(TCGContext *s, TCGArg value, bool is_constant,
                                HostOperand m, MemOp size)
{
    if (needs_ordering(s) && technique_on(TECHNIQUE_ORDERING)) {
        tcg_out_store_release(s, value, tcg_out_address_in_reg(s, m), size);
        return;
    }
    if (needs_ordering(s)) {
        tcg_out_mb(s, TCG_MO_ST_ST);
    }
    tcg_out_access(s, store_insns[size], value, m, size);
}
