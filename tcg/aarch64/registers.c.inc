/*
 * Pinned registers on an AArch64 host.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

/* Those that survive calls come first. On Linux X18 is a plain temporary. */
static const TCGReg pinnable_regs[] = {
    TCG_REG_X20, TCG_REG_X21, TCG_REG_X22, TCG_REG_X23,
    TCG_REG_X24, TCG_REG_X25, TCG_REG_X26, TCG_REG_X27,
    TCG_REG_X8, TCG_REG_X9, TCG_REG_X10, TCG_REG_X11,
    TCG_REG_X12, TCG_REG_X13, TCG_REG_X14, TCG_REG_X15,
    TCG_REG_X6, TCG_REG_X7, TCG_REG_X18,
};

TCGReg tcg_pinned_register(intptr_t offset)
{
    const Pin *pin = pins;

    while (pin->global->mem_offset != offset) {
        pin++;
    }
    return pin->reg;
}

static uint64_t register_in_context(const ucontext_t *context, TCGReg reg)
{
    return context->uc_mcontext.regs[reg];
}

static bool pins_are_pair(const Pin *pin, TCGRegSet set)
{
    return pin + 1 < pins + pin_count && tcg_regset_test_reg(set, pin[1].reg) &&
           pin[0].global->type == TCG_TYPE_I64 &&
           pin[1].global->type == TCG_TYPE_I64 &&
           pin[1].global->mem_offset == pin[0].global->mem_offset + 8 &&
           pin[0].global->mem_offset < 0x200;
}

static void tcg_out_move_pins(TCGContext *s, TCGRegSet set, bool to_env)
{
    for (const Pin *pin = pins; set && pin < pins + pin_count; pin++) {
        intptr_t offset = pin->global->mem_offset;

        if (!tcg_regset_test_reg(set, pin->reg)) {
            continue;
        }
        if (pins_are_pair(pin, set)) {
            tcg_out_insn_3314(s, to_env ? I3314_STP : I3314_LDP,
                              pin[0].reg, pin[1].reg, TCG_AREG0, offset, 1, 0);
            pin++;
        } else {
            (to_env ? tcg_out_st : tcg_out_ld)(s, pin->global->type, pin->reg,
                                               TCG_AREG0, offset);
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
        return C_O0_I2(r, r);
    case INDEX_op_lea:
    case INDEX_op_guest_load:
        return C_O1_I2(r, rZ, rZ);
    case INDEX_op_guest_store:
        return C_O0_I3(rz, rZ, rZ);
    default:
        g_assert_not_reached();
    }
}
