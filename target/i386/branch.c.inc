/*
 * Jumps, calls and returns, and the traces that they bound.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

static void gen_flags_for_exit(uint64_t recipe, bool is_stored, bool are_dead)
{
    if (are_dead) {
        gen_discard_flags();
    } else if (!is_stored) {
        gen_store_recipe(recipe);
    }
}

static void gen_prepare_exit(DisasContext *s, bool are_dead)
{
    gen_settle_sp(s);
    gen_flags_for_exit(current_recipe(s), !s->cc_op_dirty, are_dead);
    s->base.is_jmp = DISAS_NORETURN;
}

/* For a block that may not be linked. */
static void gen_leave_for(DisasContext *s, TCGv target)
{
    tcg_gen_mov_tl(cpu_eip, target);
    gen_eob(s, DISAS_EOB_ONLY);
}

static void gen_guest_jump(DisasContext *s, TCGv target)
{
    if (!s->jmp_opt) {
        gen_leave_for(s, target);
        return;
    }
    gen_prepare_exit(s, false);
    tcg_gen_jump_indirect(target);
}

static void gen_guest_call(DisasContext *s, TCGv target, vaddr return_pc)
{
    TCGv saved_target = s->trace.scratch[1];

    tcg_gen_mov_tl(saved_target, target);
    gen_short_push(s, tcg_constant_tl(return_pc));
    if (!s->jmp_opt) {
        gen_leave_for(s, saved_target);
        return;
    }
    gen_prepare_exit(s, false);
    tcg_gen_call_indirect(saved_target, return_pc, cpu_regs[R_ESP]);
}

static void gen_guest_return(DisasContext *s, int popped_bytes)
{
    TCGv target = s->trace.scratch[0];

    gen_short_pop(s, target, popped_bytes);
    if (!s->jmp_opt) {
        gen_leave_for(s, target);
        return;
    }
    gen_prepare_exit(s, false);
    tcg_gen_return_to(target, cpu_regs[R_ESP]);
}

static void gen_direct_jump(DisasContext *s, vaddr target)
{
    gen_prepare_exit(s, flags_are_dead_at(s, target));
    tcg_gen_jump_direct(target);
}

static void gen_guest_call_to(DisasContext *s, vaddr target)
{
    gen_short_push(s, tcg_constant_tl(s->pc));
    gen_prepare_exit(s, flags_are_dead_at(s, target));
    tcg_gen_call_direct(target, s->pc, cpu_regs[R_ESP]);
}

static void gen_side_exit(DisasContext *s, Condition c, vaddr target)
{
    SideExit *exit = &s->trace.side_exits[s->trace.side_exit_count++];

    *exit = (SideExit) {
        gen_new_label(), target, current_recipe(s), !s->cc_op_dirty,
    };
    gen_branch_if(c, exit->label);
}

/* Compilers lay code out so that only backward branches are mostly taken. */
static void gen_conditional_branch(DisasContext *s, int code, vaddr target)
{
    if (target < s->pc) {
        gen_side_exit(s, gen_condition(s, code ^ 1), s->pc);
        gen_direct_jump(s, target);
        return;
    }
    gen_side_exit(s, gen_condition(s, code), target);
    /* Code that will soon change again does not repay reading on. */
    if (s->trace.side_exit_count == MAX_SIDE_EXITS ||
        !technique_on(TECHNIQUE_TRACES) || page_is_busy(s->base.pc_first)) {
        s->base.is_jmp = DISAS_TOO_MANY;
    }
}

static void gen_side_exit_paths(DisasContext *s)
{
    for (int i = 0; i < s->trace.side_exit_count; i++) {
        SideExit *exit = &s->trace.side_exits[i];

        gen_set_label(exit->label);
        gen_flags_for_exit(exit->recipe, exit->recipe_is_stored,
                           flags_are_dead_at(s, exit->target));
        tcg_gen_jump_direct(exit->target);
    }
}

/* Returns false to leave the instruction to QEMU's emitter. */
static bool gen_linked_branch(DisasContext *s, X86DecodedInsn *decode)
{
    X86GenFunc gen = decode->e.gen;
    vaddr target = s->pc + decode->immediate;
    TCGv scratch = s->trace.scratch[0];

    if (!s->jmp_opt || s->dflag == MO_16) {
        return false;
    }
    if (gen == gen_Jcc) {
        gen_conditional_branch(s, decode->b & 0xf, target);
    } else if (gen == gen_JMP) {
        gen_direct_jump(s, target);
    } else if (gen == gen_CALL) {
        gen_guest_call_to(s, target);
    } else if (gen == gen_RET) {
        gen_guest_return(s, (uint16_t)decode->immediate);
    } else if (gen == gen_JMP_m && s->aflag == MO_64) {
        gen_guest_jump(s, gen_read_operand(s, decode, 1, scratch));
    } else if (gen == gen_CALL_m && s->aflag == MO_64) {
        gen_guest_call(s, gen_read_operand(s, decode, 1, scratch), s->pc);
    } else {
        return false;
    }
    return true;
}
