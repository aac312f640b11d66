/*
 * Pinned registers on an x86-64 host.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

/*
 * Those that survive calls come first. RAX, RCX, RDX and RSI are left: some
 * operations need four registers, and some need the first three by name.
 */
static const TCGReg pinnable_regs[] = {
    TCG_REG_RBX, TCG_REG_R14, TCG_REG_R15, TCG_REG_R13, TCG_REG_R12,
    TCG_REG_RDI, TCG_REG_R8, TCG_REG_R9, TCG_REG_R10, TCG_REG_R11,
};

int tcg_pinned_register(intptr_t offset)
{
    for (const Pin *pin = pins; pin < pins + pin_count; pin++) {
        if (pin->global->mem_offset == offset) {
            return pin->reg;
        }
    }
    return -1;
}

static uint64_t register_in_context(const ucontext_t *context, TCGReg reg)
{
    static const uint8_t index[] = {
        REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI, REG_RDI,
        REG_R8, REG_R9, REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15,
    };

    return context->uc_mcontext.gregs[index[reg]];
}

static void tcg_out_move_pins(TCGContext *s, TCGRegSet set, bool to_env)
{
    for (const Pin *pin = pins; set && pin < pins + pin_count; pin++) {
        if (tcg_regset_test_reg(set, pin->reg)) {
            (to_env ? tcg_out_st : tcg_out_ld)(s, pin->global->type, pin->reg,
                                               TCG_AREG0,
                                               pin->global->mem_offset);
        }
    }
}

static TCGConstraintSetIndex our_op_constraints(TCGOpcode opc)
{
    switch (opc) {
    case INDEX_op_jump_indirect:
    case INDEX_op_call_direct:
        return C_O0_I1(r);
    case INDEX_op_call_indirect:
    case INDEX_op_return_to:
        return C_O0_I2(a, r);
    case INDEX_op_lea:
    case INDEX_op_guest_load:
        return C_O1_I2(r, rO, rO);
    case INDEX_op_guest_store:
        return C_O0_I3(re, rO, rO);
    default:
        g_assert_not_reached();
    }
}
