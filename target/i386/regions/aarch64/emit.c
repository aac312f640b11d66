/*
 * Emits a region, an instruction at a time
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "host/cpuinfo.h"
#include "target/i386/regions/aarch64/emitter.h"
#include "tcg/regions.h"
#include "tcg/techniques.h"

Emitter emitter;
State now;

static struct {
    vaddr pc;
    Flags flags;
} last_row;

static EmitFunc *const emitters[DO_COUNT] = {
    [DO_MOV ... DO_MOV_SIGNED] = emit_mov,
    [DO_LEA] = emit_lea,
    [DO_ZERO] = emit_zero,
    [DO_SIGN_FILL] = emit_sign_fill,
    [DO_XCHG] = emit_xchg,
    [DO_PUSH] = emit_push,
    [DO_POP] = emit_pop,
    [DO_LEAVE] = emit_leave,
    [DO_LOAD_PAIR ... DO_STORE_PAIR] = emit_pair,
    [DO_SETCC] = emit_setcc,
    [DO_BORROW_MASK] = emit_borrow_mask,
    [DO_CLC ... DO_STC] = emit_set_carry,
    [DO_FENCE] = emit_fence,
    [DO_MUL_WIDE ... DO_MULX] = emit_wide_product,
    [DO_DIV ... DO_IDIV] = emit_divide,
    [DO_XADD] = emit_xadd,
    [DO_CMPXCHG] = emit_cmpxchg,
    [DO_BSF ... DO_BSR] = emit_bit_scan,
    [DO_BRANCH] = emit_branch,
    [DO_JUMP] = emit_jump,
    [DO_CALL] = emit_call,
    [DO_RET] = emit_ret,
    [DO_VZEROUPPER] = emit_vzeroupper,
    [DO_CMOV] = emit_cmov,
    [DO_BSWAP] = emit_bswap,
    [DO_ADD ... DO_SUB] = emit_sum,
    [DO_ADC ... DO_SBB] = emit_sum_with_carry,
    [DO_INC ... DO_DEC] = emit_step,
    [DO_NEG] = emit_neg,
    [DO_AND ... DO_ANDN] = emit_logic,
    [DO_NOT] = emit_not,
    [DO_SHL ... DO_SAR] = emit_shift,
    [DO_ROL ... DO_ROR] = emit_rotate,
    [DO_SHLD ... DO_SHRD] = emit_double_shift,
    [DO_FIELD ... DO_SIGNED_FIELD] = emit_field,
    [DO_IMUL] = emit_imul,
    [DO_BT ... DO_BTC] = emit_bit_test,
    [DO_TZCNT ... DO_LZCNT] = emit_count_zeros,
    [DO_POPCNT] = emit_popcnt,
    [DO_BLSI ... DO_BLSMSK] = emit_lowest_bit,
    [DO_BZHI] = emit_bzhi,
    [DO_CRC32] = emit_crc32,
};

void begin_row(vaddr pc, int replay_count)
{
    Flags flags = now.flags;

    flags.replay = replay_count;
    if (pc != last_row.pc || flags.word != last_row.flags.word) {
        region_begin_row(pc, flags.word);
        last_row.pc = pc;
        last_row.flags = flags;
    }
}

void may_fault(void)
{
    begin_row(emitter.first_pc, emitter.replay_count);
}

int check_space(void)
{
    return (void *)tcg_ctx->code_ptr > tcg_ctx->code_gen_highwater ? -1 :
           tcg_current_code_size(tcg_ctx) >= MAX_CODE_SIZE ? -2 : 0;
}

/* For an instruction that sets flags while some of the old ones must last. */
static void make_room_for_flags(const InsnDetail *d)
{
    FlagClass lasting = d->after.observed & ~d->flags_written;
    bool is_shift = !d->flags_written && d->op != DO_ROL && d->op != DO_ROR;

    if (!is_shift && (part_classes(now.flags.part) & lasting)) {
        settle_flags();
    }
    make_room(d->dst.kind == MEMORY ? 3 : 2);
}

const Insn *emit_insn(const Insn *insn)
{
    const InsnDetail *d = &insn->detail;

    emitter.insn = insn;
    if (d->op == DO_NOP) {
        return insn;
    }
    emitter.first_pc = first_pc(insn);
    emitter.replay_count = d->fused_count ? d->fused_count + 1 : 0;
    emitter.held = 0;
    emitter.has_place = false;
    emitter.needed = d->dst.kind == MEMORY
                     ? ALL_CLASSES : d->after.observed & ~d->flags_written;
    now.flags = flags_for(now.flags, d->before.observed);
    if (d->op == DO_VECTOR) {
        return emit_vector_run(insn);
    }
    if (d->sets_flags && emitter.needed) {
        make_room_for_flags(d);
    }
    emitters[d->op](d);
    return insn;
}

static void emit_entry(void)
{
    now = (State) { SETTLED_FLAGS };
    last_row.flags.word = 0;
    begin_row(emitter.region->tb->pc, 0);
    if (cpuinfo & CPUINFO_BTI) {
        put(BTI_C);
    }
    put(INSN_PUSH_RETURN);
    if (cpuinfo & CPUINFO_BTI) {
        put(BTI_J);
    }
}

int region_emit(Region *region)
{
    int error;

    mark_blocks(region);
    if (technique_on(TECHNIQUE_FOLDING)) {
        fuse_insns(region);
        fold_insns(region);
    }
    find_flag_needs(region);

    emitter = (Emitter) { region };
    begin_exits();
    begin_vectors();
    emit_entry();
    error = emit_paths(region) ?: finish_exits() ?: tcg_region_code_finish();
    if (!error && is_parallel()) {
        emit_own_exit();
    }
    return error;
}
