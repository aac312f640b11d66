/*
 * The host code of gates
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "cpu.h"
#include "lid/call/prepare.h"
#include "lid/exact/exact.h"
#include "lid/object/host-object.h"
#include "lid/object/module.h"
#include "linux-user/gates/abi/abi.h"
#include "linux-user/gates/callback-stub.h"
#include "linux-user/passthrough/hook.h"
#include "target/gates.h"
#include "tcg/ops.h"

#define HELPER_H "linux-user/gates/gate-helper.h"
#include "exec/helper-proto.h.inc"
#include "exec/helper-gen.h.inc"
#include "exec/helper-info.c.inc"
#undef HELPER_H

QEMU_BUILD_BUG_ON(GUEST_GATE_BYTES < GUEST_TRAMPOLINE_MAX);

#define NATIVE_STATE(field) offsetof(CPUArchState, native.field)

/* A fault in a leaf is the guest's, so its registers must be up to date. */
#define LEAF_INFO(mask) {                                   \
    .name = "native", .typemask = (mask),                   \
    .flags = TCG_CALL_NO_WG | TCG_CALL_ENDS_VECTORS,        \
}
#define WORDS(a, b, c) \
    (dh_typemask(i64, a) | dh_typemask(i64, b) | dh_typemask(i64, c))

static TCGHelperInfo short_leaf_info =
    LEAF_INFO(dh_typemask(i64, 0) | WORDS(1, 2, 3));
static TCGHelperInfo long_leaf_info =
    LEAF_INFO(dh_typemask(i64, 0) | WORDS(1, 2, 3) | WORDS(4, 5, 6));

static TCGv argument(const GateBlock *b, unsigned index)
{
    return b->regs[abi_argument(index)];
}

static void gen_load(TCGv value, TCGv address)
{
    tcg_gen_qemu_ld_tl(value, address, ABI_MMU_INDEX, MO_LEUQ);
}

static void gen_return(const GateBlock *b)
{
    b->gen_return(b->context);
}

static void gen_set_leaf(uint64_t leaf)
{
    tcg_gen_st_i64(tcg_constant_i64(leaf), tcg_env, NATIVE_STATE(leaf));
}

/*
 * Guest code orders each load with what follows, and each store with what came
 * before. These do the same for all of native code's loads and stores.
 */
static void gen_order_native_stores(void)
{
    tcg_gen_mb(TCG_MO_ST_ST | TCG_BAR_SC);
}

static void gen_order_native_loads(void)
{
    tcg_gen_mb(TCG_MO_LD_LD | TCG_MO_LD_ST | TCG_BAR_SC);
}

static void gen_enter_leaf(uint64_t leaf)
{
    gen_order_native_stores();
    gen_set_leaf(leaf);
}

static void gen_leave_leaf(void)
{
    gen_set_leaf(0);
    gen_order_native_loads();
}

/* Calls a function of integers straight from the block. */
static void gen_direct_call(const GateBlock *b, void *host, unsigned count)
{
    TCGv result = tcg_temp_new();
    TCGTemp *args[6];

    for (unsigned i = 0; i < ARRAY_SIZE(args); i++) {
        args[i] = tcgv_i64_temp(argument(b, i));
    }
    if (count <= 3) {
        tcg_gen_call3(host, &short_leaf_info, tcgv_i64_temp(result),
                      args[0], args[1], args[2]);
    } else {
        tcg_gen_call6(host, &long_leaf_info, tcgv_i64_temp(result),
                      args[0], args[1], args[2], args[3], args[4], args[5]);
    }
    tcg_gen_mov_tl(b->regs[ABI_RESULT], result);
}

static void gen_copy_errno(size_t to, size_t from)
{
    TCGv_ptr pointer = tcg_temp_new_ptr();
    TCGv_i32 value = tcg_temp_new_i32();

    tcg_gen_ld_ptr(pointer, tcg_env, from);
    tcg_gen_ld_i32(value, pointer, 0);
    tcg_gen_ld_ptr(pointer, tcg_env, to);
    tcg_gen_st_i32(value, pointer, 0);
}

/* Ends the block after a helper that says whether a callback is due. */
static void gen_return_or_call_back(const GateBlock *b, TCGv_i32 calling_back)
{
    TCGLabel *callback = gen_new_label();

    gen_order_native_loads();
    tcg_gen_brcondi_i32(TCG_COND_NE, calling_back, 0, callback);
    gen_return(b);
    gen_set_label(callback);
    b->gen_jump(b->context, tcg_constant_tl(callback_stub));
}

static void gen_full_call(const GateBlock *b, TCGv_ptr function)
{
    TCGv_i32 calling_back = tcg_temp_new_i32();

    gen_order_native_stores();
    gen_helper_native_call(calling_back, tcg_env, function,
                           tcg_constant_i64(b->pc));
    gen_return_or_call_back(b, calling_back);
}

/* Ranges that overlap within one page fault before any byte has changed. */
static void gen_branch_unless_restartable(const GateBlock *b,
                                          LidFunction *function,
                                          TCGLabel *label)
{
    unsigned written, read, size;
    TCGv distance, span;

    if (!lid_function_ranges(function, &written, &read, &size)) {
        return;
    }
    distance = tcg_temp_new();
    span = tcg_temp_new();
    tcg_gen_sub_tl(distance, argument(b, written), argument(b, read));
    tcg_gen_abs_tl(distance, distance);
    tcg_gen_umin_tl(span, argument(b, written), argument(b, read));
    tcg_gen_andi_tl(span, span, ~TARGET_PAGE_MASK);
    tcg_gen_add_tl(span, span, distance);
    tcg_gen_add_tl(span, span, argument(b, size));
    tcg_gen_movcond_tl(TCG_COND_LTU, span, distance, argument(b, size),
                       span, tcg_constant_tl(0));
    tcg_gen_brcondi_tl(TCG_COND_GTU, span, TARGET_PAGE_SIZE, label);
}

static void gen_leaf_call(const GateBlock *b, LidFunction *function)
{
    bool uses_errno = !(lid_function_flags(function) & LID_SYMBOL_PURE);
    TCGLabel *full = gen_new_label();

    gen_branch_unless_restartable(b, function, full);
    if (uses_errno) {
        TCGv_ptr known = tcg_temp_new_ptr();

        tcg_gen_ld_ptr(known, tcg_env, NATIVE_STATE(guest_errno));
        tcg_gen_brcondi_ptr(TCG_COND_EQ, known, 0, full);
        gen_copy_errno(NATIVE_STATE(host_errno), NATIVE_STATE(guest_errno));
    }
    gen_enter_leaf((uintptr_t)function | LEAF_IS_FUNCTION);
    if (function->observed || function->has_floats) {
        gen_helper_native_leaf(tcg_env, tcg_constant_ptr(function));
    } else {
        gen_direct_call(b, function->host, function->plan->stub->gpr_count);
    }
    gen_leave_leaf();
    if (uses_errno) {
        gen_copy_errno(NATIVE_STATE(guest_errno), NATIVE_STATE(host_errno));
    }
    gen_return(b);

    if (!QSIMPLEQ_EMPTY(&full->branches)) {
        gen_set_label(full);
        gen_full_call(b, tcg_constant_ptr(function));
    }
}

static void gen_exact_call(const GateBlock *b, LidFunction *function,
                           TCGLabel *guest_code)
{
    TCGv_i32 accepted = tcg_temp_new_i32();

    if (function->plan->stub->gpr_count) {
        /* It may store its outputs, but loads nothing of the guest's. */
        gen_enter_leaf(b->pc);
        gen_helper_native_exact(accepted, tcg_env, tcg_constant_ptr(function),
                                argument(b, 0), argument(b, 1));
        gen_set_leaf(0);
    } else if (!memcmp(&function->shape, &lid_unary_double,
                       sizeof(LidExactShape))) {
        gen_helper_native_exact_unary(accepted, tcg_env,
                                      tcg_constant_ptr(function));
    } else {
        gen_helper_native_exact_floats(accepted, tcg_env,
                                       tcg_constant_ptr(function));
    }
    tcg_gen_brcondi_i32(TCG_COND_EQ, accepted, 0, guest_code);
    gen_return(b);
}

/* The host faults on a tag. Either copy of a stateless function will do. */
static void gen_tag_guard(const GateBlock *b, const LidFunction *function,
                          TCGLabel *guest_code)
{
    const LidPlan *plan = function->plan;
    TCGv all = NULL;

    if (!plan || !function->module || !function->module->description ||
        !(function->module->description->library->flags &
          LID_LIBRARY_STATELESS)) {
        return;
    }
    for (unsigned i = 0; i < plan->stub->param_count; i++) {
        LidPlace place = plan->guest.params[i].pieces[0];

        if (lid_params(plan->file, plan->stub)[i].kind == LID_POINTER &&
            place.kind == LID_PLACE_GPR) {
            TCGv before = all ?: tcg_constant_tl(0);

            all = tcg_temp_new();
            tcg_gen_or_tl(all, before, argument(b, place.index));
        }
    }
    if (all) {
        tcg_gen_brcondi_tl(TCG_COND_TSTNE, all, ABI_POINTER_TAG, guest_code);
    }
}

static void gen_function_gate(const GateBlock *b, LidFunction *function,
                              TCGLabel *guest_code)
{
    if (ABI_POINTER_TAG) {
        gen_tag_guard(b, function, guest_code);
    }
    switch (function->path) {
    case LID_PATH_SKIP:
        gen_return(b);
        break;
    case LID_PATH_FULL:
        gen_full_call(b, tcg_constant_ptr(function));
        break;
    case LID_PATH_LEAF:
        gen_leaf_call(b, function);
        break;
    case LID_PATH_EXACT:
        gen_exact_call(b, function, guest_code);
        break;
    default:
        g_assert_not_reached();
    }
}

static void gen_plt_guard(Gate gate, TCGLabel *guest_code)
{
    TCGv expected = tcg_constant_tl(gate.function->entry);
    TCGv actual = tcg_temp_new();

    /* An IFUNC that is bound lazily has not been resolved yet. */
    if (!gate.function->entry) {
        expected = tcg_temp_new();
        tcg_gen_ld_tl(expected, tcg_constant_ptr(&gate.function->entry), 0);
    }
    gen_load(actual, tcg_constant_tl(gate.target));
    tcg_gen_brcond_tl(TCG_COND_NE, actual, expected, guest_code);
}

static void gen_heap_gate(const GateBlock *b, void *host, TCGLabel *guest_code)
{
    TCGv_i32 is_host_memory = tcg_temp_new_i32();

    gen_helper_native_is_host_memory(is_host_memory, argument(b, 0));
    tcg_gen_brcondi_i32(TCG_COND_EQ, is_host_memory, 0, guest_code);
    gen_enter_leaf(b->pc);
    gen_direct_call(b, host, 2);
    gen_leave_leaf();
    gen_return(b);
}

static void gen_resolver_return(const GateBlock *b)
{
    TCGv resolver = tcg_temp_new();

    gen_load(resolver, b->regs[ABI_SP]);
    abi_gen_end_diversion(b);
    gen_helper_native_resolved(resolver, b->regs[ABI_RESULT]);
    gen_return(b);
}

static void gen_callback_return(const GateBlock *b)
{
    TCGv_i32 calling_back = tcg_temp_new_i32();

    gen_order_native_stores();
    gen_helper_native_resume(calling_back, tcg_env);
    gen_return_or_call_back(b, calling_back);
}

static void gen_leaf_retry(const GateBlock *b)
{
    TCGv_ptr function = tcg_temp_new_ptr();

    tcg_gen_trunc_i64_ptr(function, b->regs[ABI_SCRATCH]);
    gen_full_call(b, function);
}

/* Checked at each call, so it is right however the bytes come to change. */
static void gen_hook_guard(GuestCode original, TCGLabel *guest_code)
{
    TCGv_i32 is_unhooked = tcg_temp_new_i32();

    gen_helper_native_is_unhooked(is_unhooked,
                                  tcg_constant_i64(original.address),
                                  tcg_constant_ptr(original.bytes),
                                  tcg_constant_i64(original.size));
    tcg_gen_brcondi_i32(TCG_COND_EQ, is_unhooked, 0, guest_code);
}

static void gen_undo_prologue(const GateBlock *b, const GuestPrologue *prologue)
{
    TCGv slot = tcg_temp_new();

    for (int i = 0; i < ARRAY_SIZE(prologue->pushed); i++) {
        if (prologue->pushed[i]) {
            tcg_gen_addi_tl(slot, b->regs[ABI_SP],
                            prologue->stack - prologue->pushed[i]);
            gen_load(b->regs[i], slot);
        }
    }
    tcg_gen_addi_tl(b->regs[ABI_SP], b->regs[ABI_SP], prologue->stack);
    abi_gen_restore_return_address(b);
}

/* Returns false if a path is left open, for the guest's own code. */
static bool gen_gate_paths(const GateBlock *b, const GuardedGate *guarded,
                           TCGLabel *guest_code)
{
    Gate gate = guarded->gate;

    if (guarded->original.size) {
        gen_hook_guard(guarded->original, guest_code);
    }
    switch (gate.kind) {
    case GATE_FUNCTION:
    case GATE_PLT:
        lid_function_prepare(gate.function);
        if (gate.function->path == LID_PATH_GUEST) {
            return false;
        }
        if (gate.kind == GATE_PLT) {
            gen_plt_guard(gate, guest_code);
        }
        gen_function_gate(b, gate.function, guest_code);
        return true;
    case GATE_HEAP:
        if (lid_host_is_visible) {
            gen_heap_gate(b, (void *)gate.target, guest_code);
        }
        return lid_host_is_visible;
    case GATE_RESOLVER:
        abi_gen_divert_return(b, RESOLVER_RETURN, b->pc);
        return false;
    case GATE_RESOLVER_RETURN:
        gen_resolver_return(b);
        return true;
    case GATE_CALLBACK_RETURN:
        gen_callback_return(b);
        return true;
    case GATE_LEAF_RETRY:
        gen_leaf_retry(b);
        return true;
    case GATE_PAST_PROLOGUE:
        lid_function_prepare(gate.function);
        if (gate.function->path == LID_PATH_GUEST) {
            return false;
        }
        gen_undo_prologue(b, &guarded->prologue);
        gen_full_call(b, tcg_constant_ptr(gate.function));
        return true;
    case GATE_STRAY:
        gen_helper_native_stray(tcg_constant_ptr(gate.function));
        return true;
    case GATE_CLOSURE:
        b->gen_jump(b->context, tcg_constant_tl(gate.target));
        return true;
    default:
        g_assert_not_reached();
    }
}

bool guest_gate_is_at(vaddr pc)
{
    return gate_is_at(pc);
}

bool guest_gate_is_known_at(vaddr pc)
{
    return gate_is_known_at(pc);
}

bool guest_gate_starts_block(vaddr pc)
{
    return hook_gate_at(pc).gate.kind;
}

GateResult guest_gen_gate(const GateBlock *block)
{
    GuardedGate guarded = hook_gate_at(block->pc);
    TCGLabel *guest_code;

    if (!guarded.gate.kind) {
        return GUEST_NO_GATE;
    }
    guest_code = gen_new_label();
    if (gen_gate_paths(block, &guarded, guest_code) &&
        QSIMPLEQ_EMPTY(&guest_code->branches)) {
        return GUEST_GATE_ENDS_BLOCK;
    }
    gen_set_label(guest_code);
    return GUEST_GATE_FALLS_THROUGH;
}
