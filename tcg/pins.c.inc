/*
 * Register allocation for pinned globals. Part of tcg/tcg.c.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

/*
 * The optimiser and liveness see an ordinary global. The allocator sees a
 * TEMP_FIXED, which it reads in place; the hooks here let it be written too.
 *
 * A helper call sends pins to env, and they return when next needed. All are
 * in their registers wherever code may fault, branch or be branched to.
 */

static TCGRegSet absent_pins;   /* only env has their value */
static TCGRegSet saved_pins;    /* env has their value */

static void tcg_reg_alloc_call(TCGContext *s, TCGOp *op);

#define REG_BIT(reg) ((TCGRegSet)1 << (reg))

void tcg_pin_global(TCGTemp *global)
{
    int i = pin_count;
    TCGReg reg;

    if (i == ARRAY_SIZE(pinnable_regs) || !technique_on(TECHNIQUE_REGISTERS)) {
        return;
    }
    reg = pinnable_regs[pin_count++];
    for (; i > 0 && pins[i - 1].global->mem_offset > global->mem_offset; i--) {
        pins[i] = pins[i - 1];
    }
    pins[i] = (Pin) { global, reg };
    pinned_regs |= REG_BIT(reg);
    tcg_ctx->reserved_regs |= REG_BIT(reg);
}

void tcg_save_pinned_globals(CPUState *cpu, const ucontext_t *context)
{
    for (const Pin *pin = pins; pin < pins + pin_count; pin++) {
        stn_he_p((void *)cpu_env(cpu) + pin->global->mem_offset,
                 tcg_type_size(pin->global->type),
                 register_in_context(context, pin->reg));
    }
    save_context(cpu, context);
}

static bool is_pinned(const TCGTemp *ts)
{
    return ts->kind == TEMP_FIXED && (pinned_regs & REG_BIT(ts->reg));
}

static void fix_pin(const Pin *pin)
{
    pin->global->kind = TEMP_FIXED;
    pin->global->val_type = TEMP_VAL_REG;
    pin->global->reg = pin->reg;
}

static void pins_begin_translation(void)
{
    for (int i = 0; i < pin_count; i++) {
        pins[i].global->kind = TEMP_GLOBAL;
    }
}

static void begin_block(TCGContext *s)
{
    for (int i = 0; i < pin_count; i++) {
        fix_pin(&pins[i]);
    }
    /* The last translation may have been abandoned inside pins_call(). */
    s->reserved_regs |= pinned_regs;
    absent_pins = saved_pins = 0;
    end_of_last_exit = NULL;
    block_is_portable = true;
    g_array_set_size(block_exits, 0);
    tcg_out_tb_start(s);
    tcg_out_begin_block(s);
}

static TCGRegSet pins_among(const TCGArg *args, int count)
{
    TCGRegSet set = 0;

    for (int i = 0; i < count; i++) {
        if (is_pinned(arg_temp(args[i]))) {
            set |= REG_BIT(arg_temp(args[i])->reg);
        }
    }
    return set;
}

/* Brings back the pins that @op needs. */
static void pins_prepare(TCGContext *s, const TCGOp *op)
{
    const TCGOpDef *def = &tcg_op_defs[op->opc];
    TCGRegSet needed, written;

    if (likely(!saved_pins) || op->opc == INDEX_op_call) {
        return;
    }
    if (def->flags & (TCG_OPF_SIDE_EFFECTS | TCG_OPF_BB_END)) {
        needed = absent_pins;
    } else {
        needed = absent_pins & pins_among(op->args + def->nb_oargs,
                                          def->nb_iargs);
    }
    tcg_out_move_pins(s, needed, false);
    written = pins_among(op->args, def->nb_oargs);
    absent_pins &= ~(needed | written);
    saved_pins &= op->opc == INDEX_op_set_label ? 0 : ~written;
}

static void tcg_out_temp_to_reg(TCGContext *s, TCGType type, TCGReg reg,
                                TCGTemp *ts)
{
    if (ts->val_type == TEMP_VAL_CONST) {
        tcg_out_movi(s, type, reg, ts->val);
    } else if (ts->val_type == TEMP_VAL_REG) {
        tcg_out_mov(s, type, reg, ts->reg);
    } else {
        if (!ts->mem_allocated) {
            temp_allocate_frame(s, ts);
        }
        tcg_out_ld(s, type, reg, ts->mem_base->reg, ts->mem_offset);
    }
}

static void pin_mov(TCGContext *s, const TCGOp *op)
{
    const TCGLifeData arg_life = op->life;
    TCGTemp *pin = arg_temp(op->args[0]), *source = arg_temp(op->args[1]);

    tcg_out_temp_to_reg(s, pin->type, pin->reg, source);
    if (IS_DEAD_ARG(1)) {
        temp_dead(s, source);
    }
}

/*
 * Input @i shares a register with an output. If that can be the output's
 * own, puts the input there and returns true.
 */
static bool pin_in_place(TCGContext *s, const TCGOp *op,
                         const TCGArgConstraint *ct, int i, TCGArg *reg)
{
    const TCGOpDef *def = &tcg_op_defs[op->opc];
    TCGTemp *pin = arg_temp(op->args[0]), *input = arg_temp(op->args[i]);

    if (def->nb_oargs != 1 || !is_pinned(pin) ||
        !tcg_regset_test_reg(ct->regs, pin->reg)) {
        return false;
    }
    for (int other = 1; other <= def->nb_iargs; other++) {
        if (other != i && arg_temp(op->args[other]) == pin) {
            return false;
        }
    }
    tcg_out_temp_to_reg(s, input->type, pin->reg, input);
    *reg = pin->reg;
    return true;
}

/* Where to compute a pinned output: its own register, or else a scratch. */
static TCGReg pin_output_reg(TCGContext *s, const TCGOp *op, TCGTemp *pin,
                             const TCGArgConstraint *ct,
                             TCGRegSet inputs, TCGRegSet outputs)
{
    if (tcg_op_defs[op->opc].nb_oargs == 1 && !ct->newreg &&
        tcg_regset_test_reg(ct->regs, pin->reg)) {
        return pin->reg;
    }
    return tcg_reg_alloc(s, ct->regs, ct->newreg ? inputs | outputs : outputs,
                         0, false);
}

/*
 * Pins that the call clobbers or sets are ordinary globals while it is
 * emitted, which frees their registers for arguments.
 */
static void pins_call(TCGContext *s, TCGOp *op)
{
    unsigned flags = tcg_call_flags(op);
    TCGRegSet results = pins_among(op->args, TCGOP_CALLO(op));
    TCGRegSet clobbered = flags & TCG_CALL_KEEPS_PINS
                          ? 0 : pinned_regs & tcg_target_call_clobber_regs;
    TCGRegSet unfixed = clobbered | results | absent_pins;
    TCGRegSet to_save = flags & TCG_CALL_NO_READ_GLOBALS ? unfixed
                                                         : pinned_regs;
    const Pin *pin;

    tcg_out_move_pins(s, to_save & ~saved_pins, true);
    saved_pins |= to_save;
    for (pin = pins; pin < pins + pin_count; pin++) {
        if (unfixed & REG_BIT(pin->reg)) {
            pin->global->kind = TEMP_GLOBAL;
            pin->global->val_type = TEMP_VAL_MEM;
            pin->global->mem_coherent = 1;
        }
    }

    s->reserved_regs &= ~clobbered;
    tcg_out_before_call(s, op);
    tcg_reg_alloc_call(s, op);
    tcg_out_after_call(s, op);
    s->reserved_regs |= clobbered;

    absent_pins = flags & (TCG_CALL_NO_READ_GLOBALS | TCG_CALL_NO_WRITE_GLOBALS)
                  ? unfixed : pinned_regs;
    for (pin = pins; pin < pins + pin_count; pin++) {
        TCGTemp *global = pin->global;

        if (!(unfixed & REG_BIT(pin->reg))) {
            continue;
        }
        if (global->val_type == TEMP_VAL_REG) {
            tcg_out_mov(s, global->type, pin->reg, global->reg);
            s->reg_to_temp[global->reg] = NULL;
            absent_pins &= ~REG_BIT(pin->reg);
            saved_pins &= ~REG_BIT(pin->reg);
        }
        fix_pin(pin);
    }
    if (flags & TCG_CALL_NO_RETURN) {
        absent_pins = saved_pins = 0;
    }
}
