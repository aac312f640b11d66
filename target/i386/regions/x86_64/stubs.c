/*
 * The code that all regions share, and the crossings to and from TCG's code
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "target/i386/regions/x86_64/emitter.h"

#define TCG_ENV(field) ENV(TCG_AREG0, field)

/* How far the stack pointer is below the frame: 8 in a stub that is called. */
static int depth;

#define STUB_FRAME(field) at(R_ESP, depth + offsetof(Frame, field))

static const void *end_of_return_stub;

static Operand vector_in_env(int n, int half)
{
    return at(TCG_AREG0, offsetof(CPUX86State, xmm_regs[n]) + half * 16);
}

/* Changes only the flags and the vector registers. */
static void emit_c_call(void (*function)(CPUX86State *))
{
    static const Reg clobbered[] = {
        R_EAX, R_ECX, R_EDX, R_ESI, R_EDI, R_R8, R_R9, R_R10, R_R11, R_EAX,
    };
    /* The last is there to align the stack. */
    int count = ARRAY_SIZE(clobbered) - depth / 8;

    for (int i = 0; i < count; i++) {
        asm_in_opcode(OP_PUSH, clobbered[i]);
    }
    asm_load(R_EDI, in_reg(TCG_AREG0));
    asm_constant(R_EAX, (uintptr_t)function);
    asm_op(OP_GROUP5, GROUP5_CALL, in_reg(R_EAX));
    while (count--) {
        asm_in_opcode(OP_POP, clobbered[count]);
    }
}

static void emit_store_vectors(void)
{
    for (int n = 0; n < CPU_NB_REGS; n++) {
        asm_op(OP_VMOVDQU_STORE | OP_VEX_L, n, vector_in_env(n, 0));
    }
    asm_bare(OP_VZEROUPPER);
    asm_op_imm(OP_STORE_IMM8, 0, STUB_FRAME(vectors_are_in_env), true, 1);
}

/* Some CPUs run SSE slowly once a high half has been written, even with 0. */
static void emit_load_vectors(void)
{
    uint8_t *halves_are_zero;

    asm_op(OP_VMOVDQU, 0, vector_in_env(0, 1));
    for (int n = 1; n < CPU_NB_REGS; n++) {
        asm_op(OP_VPOR, 0, vector_in_env(n, 1));
    }
    asm_op(OP_VPTEST, 0, in_reg(0));
    asm_bare(OP_VZEROUPPER);
    for (int n = 0; n < CPU_NB_REGS; n++) {
        asm_op(OP_VMOVDQU, n, vector_in_env(n, 0));
    }
    halves_are_zero = asm_skip_far(OP_JCC | (SHORT_JE & 15));
    for (int n = 0; n < CPU_NB_REGS; n++) {
        asm_op_imm(OP_VINSERTI128 | n << OP_VVVV_SHIFT, n, vector_in_env(n, 1),
                   1, 1);
    }
    asm_land_far(halves_are_zero);
    asm_op_imm(OP_STORE_IMM8, 0, STUB_FRAME(vectors_are_in_env), false, 1);
}

static uint8_t *emit_skip_if_vectors_in_env(bool in_env)
{
    asm_op_imm(OP_ARITH_BYTE, ARITH_CMP, STUB_FRAME(vectors_are_in_env),
               in_env, 1);
    return asm_skip_far(OP_JCC | (SHORT_JE & 15));
}

static bool is_source(const Reg *sources, Reg reg)
{
    return memchr(sources, reg, CPU_NB_REGS);
}

/* Gives each register the value that @sources[reg] has now, if it names one. */
static void emit_permutation(Reg *sources)
{
    for (bool moved = true; moved;) {
        moved = false;
        for (Reg reg = 0; reg < CPU_NB_REGS; reg++) {
            if (sources[reg] != NO_REG && !is_source(sources, reg)) {
                asm_load(reg, in_reg(sources[reg]));
                sources[reg] = NO_REG;
                moved = true;
            }
        }
    }
    /* Only cycles are left. */
    for (Reg first = 0; first < CPU_NB_REGS; first++) {
        for (Reg reg = first, next; sources[reg] != NO_REG; reg = next) {
            next = sources[reg];
            sources[reg] = NO_REG;
            if (next != first) {
                asm_op(OP_XCHG | OP_W, reg, in_reg(next));
            }
        }
    }
}

static int pin_of(Reg guest)
{
    return tcg_pinned_register(offsetof(CPUX86State, regs[guest]));
}

/* Swaps TCG's pins and env for a region's registers, with env in SCRATCH. */
static void emit_move_pins(bool to_tcg)
{
    Reg sources[CPU_NB_REGS];

    memset(sources, NO_REG, sizeof(sources));
    for (Reg guest = -1; guest < CPU_NB_REGS; guest++) {
        Reg theirs = guest < 0 ? TCG_AREG0 : pin_of(guest);
        Reg ours = guest < 0 ? SCRATCH : host_register(guest);

        if (theirs >= 0) {
            g_assert(!is_in_frame(guest));
            sources[to_tcg ? theirs : ours] = to_tcg ? ours : theirs;
        }
    }
    emit_permutation(sources);
}

static void emit_move_unpinned(Opcode op)
{
    for (Reg guest = 0; guest < CPU_NB_REGS; guest++) {
        if (pin_of(guest) < 0 && !is_in_frame(guest)) {
            asm_op(op | OP_W, host_register(guest), ENV(SCRATCH, regs[guest]));
        }
    }
}

static void emit_move_word(Operand to, Operand from)
{
    asm_load(R_EAX, from);
    asm_store(to, R_EAX);
}

static void emit_to_tcg(void)
{
    asm_load(SCRATCH, STUB_FRAME(env));
    emit_move_unpinned(OP_STORE);
    emit_move_pins(true);
    emit_move_word(TCG_ENV(regs[R_R10]), STUB_FRAME(r10));
    emit_move_word(TCG_ENV(regs[R_R11]), STUB_FRAME(r11));

    asm_bare(OP_PUSHF);
    asm_in_opcode(OP_POP, R_EAX);
    asm_bare(OP_CLD);
    asm_op_imm(OP_BT_IMM8, BIT_TEST, in_reg(R_EAX), ctz32(DF_MASK), 1);
    asm_op(OP_SBB, R_ECX, in_reg(R_ECX));
    asm_op_imm(OP_ARITH_IMM8, ARITH_OR, in_reg(R_ECX), 1, 1);
    asm_op(OP_STORE, R_ECX, TCG_ENV(df));
    asm_op_imm(OP_ARITH_IMM32, ARITH_AND, in_reg(R_EAX), ARITHMETIC_FLAGS, 4);
    asm_store(TCG_ENV(cc_src), R_EAX);
    asm_op_imm(OP_STORE_IMM32, 0, TCG_ENV(cc_op), CC_OP_EFLAGS, 4);
}

/* From AH, and from AL, which is 1 to 127 for overflow and otherwise 0. */
static void emit_set_flags(void)
{
    asm_op_imm(OP_ARITH_BYTE, ARITH_ADD, in_reg(R_EAX), INT8_MAX, 1);
    asm_bare(OP_SAHF);
}

static void compute_flags(CPUX86State *env)
{
    env->cc_src = cpu_cc_compute_all(env);
    env->cc_op = CC_OP_EFLAGS;
}

static void emit_to_region(void)
{
    const Reg ah = 4;
    uint8_t *computed, *skip;

    asm_op_imm(OP_ARITH_IMM8, ARITH_CMP, TCG_ENV(cc_op), CC_OP_EFLAGS, 1);
    computed = asm_skip_far(OP_JCC | (SHORT_JE & 15));
    skip = emit_skip_if_vectors_in_env(true);
    emit_store_vectors();
    asm_land_far(skip);
    emit_c_call(compute_flags);
    asm_land_far(computed);

    skip = emit_skip_if_vectors_in_env(false);
    emit_load_vectors();
    asm_land_far(skip);

    asm_op_imm(OP_ARITH_IMM8, ARITH_CMP, TCG_ENV(df), 0, 1);
    skip = asm_skip(SHORT_JG);
    asm_bare(OP_STD);
    asm_land(skip);

    emit_move_word(STUB_FRAME(r10), TCG_ENV(regs[R_R10]));
    emit_move_word(STUB_FRAME(r11), TCG_ENV(regs[R_R11]));
    asm_op(OP_LOAD, R_ECX, TCG_ENV(cc_src));
    asm_op(OP_MOVZX_BYTE, R_EAX, in_reg(ah + R_ECX));
    asm_op_imm(OP_ARITH_IMM8, ARITH_AND, in_reg(R_EAX), CC_O >> 8, 1);
    asm_op(OP_LOAD_BYTE, ah, in_reg(R_ECX));
    emit_set_flags();
    emit_move_pins(false);
    emit_move_unpinned(OP_LOAD);
}

static void begin_stub(int stub, bool is_called)
{
    asm_nops(-(uintptr_t)asm_here() % 16);
    link_stubs.host[stub] = asm_address();
    depth = is_called ? 8 : 0;
}

/* Loads slot RDX into SCRATCH, and compares its address with RCX. */
static void emit_probe(void)
{
    asm_load(SCRATCH, FRAME(table));
    asm_load(SCRATCH, indexed(SCRATCH, R_EDX, 3, 0));
    asm_op(OP_CMP | OP_W, R_ECX, at(SCRATCH, offsetof(LinkTarget, pc)));
}

static void emit_end_search(void)
{
    emit_set_flags();
    asm_load(R_EAX, FRAME(borrowed[0]));
    asm_load(R_EDX, FRAME(borrowed[1]));
    asm_load(R_ECX, FRAME(rcx));
}

/* Skips if the dispatcher can patch the site to lead to SCRATCH. */
static uint8_t *emit_skip_if_patchable(void)
{
    uint8_t *read_only, *reaches;

    asm_constant(R_EDX, -(uintptr_t)link_stubs.buffer);
    asm_op(OP_ADD | OP_W, R_EDX, FRAME(site));
    asm_op_imm(OP_ARITH_IMM32 | OP_W, ARITH_CMP, in_reg(R_EDX),
               MIN(link_stubs.buffer_size, INT32_MAX), 4);
    read_only = asm_skip(SHORT_JAE);
    asm_op(OP_LEA | OP_W, R_EDX, at(SCRATCH, 1 << (BRANCH_RANGE_BITS - 1)));
    asm_op(OP_SUB | OP_W, R_EDX, FRAME(site));
    asm_op_imm(OP_SHIFT_IMM8 | OP_W, SHIFT_SHR, in_reg(R_EDX),
               BRANCH_RANGE_BITS, 1);
    reaches = asm_skip(SHORT_JE);
    asm_land(read_only);
    return reaches;
}

/*
 * What TCG's stubs of these names do, but for the poll. The link stub takes the
 * site in SCRATCH and the target in the frame.
 */
static void emit_lookup_and_link_stubs(void)
{
    uint8_t *search, *is_null, *found, *missed, *patchable;

    begin_stub(STUB_LOOKUP, false);
    asm_store(FRAME(target), SCRATCH);
    asm_constant(SCRATCH, SITE_INDIRECT);
    search = asm_skip(SHORT_JMP);

    begin_stub(STUB_LINK, false);
    asm_store(FRAME(rcx), R_ECX);
    asm_land(search);
    asm_store(FRAME(site), SCRATCH);
    asm_store(FRAME(borrowed[0]), R_EAX);
    asm_store(FRAME(borrowed[1]), R_EDX);
    asm_bare(OP_LAHF);
    asm_op(OP_SETO, 0, in_reg(R_EAX));
    asm_load(R_ECX, FRAME(target));
    /* Empty slots have that address. */
    is_null = asm_skip(SHORT_JRCXZ);
    asm_op_imm(OP_RORX, R_EDX, in_reg(R_ECX), LOOKUP_BITS, 1);
    asm_op(OP_ADD, R_EDX, in_reg(R_ECX));
    asm_op_imm(OP_ARITH_IMM32, ARITH_AND, in_reg(R_EDX), LOOKUP_SLOTS - 1, 4);
    emit_probe();
    found = asm_skip(SHORT_JE);
    asm_op_imm(OP_ARITH_IMM8, ARITH_XOR, in_reg(R_EDX), 1, 1);
    emit_probe();
    missed = asm_skip(SHORT_JNE);

    asm_land(found);
    asm_load(SCRATCH, at(SCRATCH, offsetof(LinkTarget, call_entry)));
    patchable = emit_skip_if_patchable();
    asm_op(OP_LEA | OP_W, SCRATCH, at(SCRATCH, REGION_JUMP_ENTRY));
    emit_end_search();
    asm_op(OP_GROUP5, GROUP5_JMP, in_reg(SCRATCH));

    asm_land(is_null);
    asm_land(missed);
    asm_land(patchable);
    emit_end_search();
    emit_to_tcg();
    asm_load((Reg)REG_TARGET, FRAME(target));
    asm_load((Reg)REG_SITE, FRAME(site));
    asm_branch(OP_JMP, tcg_splitwx_to_rw(link_stubs.link));
}

/* Takes the unit in RCX, and the guest's RCX in SCRATCH, where it stays. */
static void emit_claim_stub(void)
{
    begin_stub(STUB_CLAIM, true);
    asm_store(STUB_FRAME(unit), R_ECX);
    asm_load(R_ECX, in_reg(SCRATCH));
    emit_to_tcg();
    emit_store_vectors();
    emit_c_call(claim_unit);
    emit_to_region();
    asm_load(SCRATCH, in_reg(R_ECX));
    asm_bare(OP_RET);
}

static void emit_save_vectors_stub(void)
{
    uint8_t *nothing_claimed;

    begin_stub(STUB_SAVE_VECTORS, true);
    emit_store_vectors();
    asm_op_imm(OP_ARITH_IMM32, ARITH_CMP, STUB_FRAME(x87_is_in_env),
               NOTHING_CLAIMED | true << 16, 4);
    nothing_claimed = asm_skip(SHORT_JE);
    emit_c_call(release_units);
    asm_land(nothing_claimed);
    asm_bare(OP_RET);
}

/* TCG's code has popped the return address, and a region made the call. */
static void emit_return_stub(void)
{
    begin_stub(STUB_RETURN, false);
    asm_store(FRAME(target), (Reg)REG_TARGET);
    emit_to_region();
    asm_load(SCRATCH, FRAME(target));
    asm_store(FRAME(rcx), R_ECX);
    emit_return_through_ring(8);
    end_of_return_stub = asm_address();
}

bool is_in_return_stub(uintptr_t host_pc)
{
    return host_pc >= (uintptr_t)link_stubs.host[STUB_RETURN] &&
           host_pc < (uintptr_t)end_of_return_stub;
}

void region_emit_stubs(void)
{
    emit_lookup_and_link_stubs();
    emit_claim_stub();
    emit_save_vectors_stub();
    emit_return_stub();

    begin_stub(STUB_TO_TCG, true);
    emit_to_tcg();
    asm_bare(OP_RET);

    begin_stub(STUB_TO_REGION, true);
    emit_to_region();
    asm_bare(OP_RET);

    link_stubs.leave_at_call = link_stubs.host[STUB_LOOKUP];
    return_stack_filler = link_stubs.host[STUB_LOOKUP];
}
