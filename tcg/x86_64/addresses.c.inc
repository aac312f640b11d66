/*
 * Host and guest addresses, and guest memory, on an x86-64 host.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

static void tcg_out_code_address(TCGContext *s, TCGReg reg, const void *code)
{
    tcg_out_opc(s, OPC_LEA | P_REXW, reg, 0, 0);
    tcg_out8(s, LOWREGMASK(reg) << 3 | 5);
    tcg_out32(s, tcg_pcrel_diff(s, code) - 4);
}

static TCGReg tcg_out_return_address(TCGContext *s,
                                     const TCGLabelQemuLdst *ldst, int reg)
{
    /* The helpers that take one have at most six arguments. */
    g_assert(reg >= 0);
    tcg_out_code_address(s, reg, ldst->raddr);
    return reg;
}

static void tcg_out_call_helper(TCGContext *s, const void *helper)
{
    tcg_out_movi(s, TCG_TYPE_PTR, TCG_REG_RAX, helper_offset(helper));
    tcg_out_modrm_offset(s, OPC_ADD_GvEv | P_REXW, TCG_REG_RAX, TCG_AREG0,
                         LINKS_OFFSET(executable));
    tcg_out_modrm(s, OPC_GRP5, EXT5_CALLN_Ev, TCG_REG_RAX);
}

/* QEMU's encoder would prefer RIP-relative. */
static void tcg_out_absolute_operand(TCGContext *s, int reg, int32_t address)
{
    tcg_out8(s, LOWREGMASK(reg) << 3 | 4);
    tcg_out8(s, 4 << 3 | 5);
    tcg_out32(s, address);
}

static void tcg_out_with_operand(TCGContext *s, int opc, int reg, HostOperand m)
{
    if (m.base >= 0 || m.index >= 0) {
        tcg_out_modrm_sib_offset(s, opc, reg, m.base, m.index, m.shift,
                                 m.displacement);
    } else {
        tcg_out_opc(s, opc, reg, 0, 0);
        tcg_out_absolute_operand(s, reg, m.displacement);
    }
}

static void tcg_out_lea(TCGContext *s, TCGReg reg, HostOperand m, MemOp size)
{
    tcg_out_with_operand(s, OPC_LEA | (size == MO_64 ? P_REXW : 0), reg, m);
}

static void tcg_out_guest_load(TCGContext *s, TCGReg reg, HostOperand m,
                               MemOp memop)
{
    static const int opcodes[MO_SSIZE + 1] = {
        [MO_UB] = OPC_MOVZBL,
        [MO_UW] = OPC_MOVZWL,
        [MO_UL] = OPC_MOVL_GvEv,
        [MO_UQ] = OPC_MOVL_GvEv | P_REXW,
        [MO_SB] = OPC_MOVSBL | P_REXW,
        [MO_SW] = OPC_MOVSWL | P_REXW,
        [MO_SL] = OPC_MOVSLQ,
        [MO_SQ] = OPC_MOVL_GvEv | P_REXW,
    };

    tcg_out_with_operand(s, opcodes[memop], reg, m);
}

static void tcg_out_guest_store(TCGContext *s, TCGArg value, bool is_constant,
                                HostOperand m, MemOp size)
{
    static const int prefixes[] = { [MO_16] = P_DATA16, [MO_64] = P_REXW };

    if (!is_constant) {
        tcg_out_with_operand(s, size == MO_8 ? OPC_MOVB_EvGv | P_REXB_R
                                             : OPC_MOVL_EvGv | prefixes[size],
                             value, m);
    } else if (size == MO_8) {
        tcg_out_with_operand(s, OPC_MOVB_EvIz, 0, m);
        tcg_out8(s, value);
    } else {
        tcg_out_with_operand(s, OPC_MOVL_EvIz | prefixes[size], 0, m);
        if (size == MO_16) {
            tcg_out16(s, value);
        } else {
            tcg_out32(s, value);
        }
    }
}
