/*
 * NZCV in the host's flags
 *
 * They go to env only when the host's are about to change, or the region is
 * left, and then only if anything may read them.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "target/arm/regions/emitter.h"

void emit_carry_as(HostFlags how)
{
    if (emitter.state.host_flags != how) {
        asm_bare(OP_CMC);
        emitter.state.host_flags = how;
    }
}

void emit_save_flags(void)
{
    if (emitter.state.flags_are_in_env || !emitter.state.host_flags) {
        return;
    }
    emit_carry_as(FLAGS_BORROW);
    asm_bare(OP_LAHF);
    asm_op(OP_SETO, 0, in_reg(RAX));
    asm_op(OP_STORE | OP_66, RAX, ENV(host.packed_flags));
    emitter.state.flags_are_in_env = true;
}

bool flags_will_be_read(void)
{
    return emitter.state.host_flags &&
           (emitter.insn->detail.leaves_needed_flags & READ_IN_REGION);
}

bool flags_are_spare(void)
{
    return !emitter.state.host_flags ||
           !emitter.insn->detail.leaves_needed_flags ||
           (emitter.state.flags_are_in_env && !flags_will_be_read());
}

void clobber_flags(void)
{
    if (emitter.insn->detail.leaves_needed_flags) {
        emit_save_flags();
    }
    emitter.state.host_flags = FLAGS_ABSENT;
}

void flags_were_set(HostFlags how)
{
    emitter.state.host_flags = how;
    emitter.state.flags_are_in_env = false;
}

static void emit_unpack_rax(void)
{
    /* This overflows if AL is 1. */
    asm_op_imm(OP_ARITH_BYTE, ARITH_ADD, in_reg(RAX), INT8_MAX, 1);
    asm_bare(OP_SAHF);
}

void emit_load_flags(void)
{
    uint8_t *is_packed;

    if (emitter.state.host_flags) {
        return;
    }
    asm_op(OP_MOVZX_WORD, RAX, ENV(host.packed_flags));
    asm_op(OP_TEST_BYTE, RAX, in_reg(RAX));
    is_packed = asm_skip(SHORT_JCC | CC_NS);
    asm_op(OP_GROUP5, GROUP5_CALL, LINKS(host_stubs[STUB_PACK_FLAGS]));
    asm_land(is_packed);
    emit_unpack_rax();
    emitter.state.host_flags = FLAGS_BORROW;
}

int emit_condition(int condition)
{
    enum { EQ, CS, MI, VS, HI, GE, GT, AL };
    static const uint8_t codes[] = {
        [EQ] = CC_E, [CS] = CC_AE, [MI] = CC_S, [VS] = CC_O, [HI] = CC_A,
        [GE] = CC_GE, [GT] = CC_G,
    };
    int base = condition >> 1;

    g_assert(base != AL);
    emit_load_flags();
    if (base == HI) {
        emit_carry_as(FLAGS_BORROW);
    }
    return codes[base] ^ (condition & 1) ^
           (base == CS && emitter.state.host_flags == FLAGS_CARRY);
}

void emit_constant_flags(int nzcv)
{
    asm_constant(RAX, extract32(nzcv, 3, 1) << PACKED_N_BIT |
                      extract32(nzcv, 2, 1) << PACKED_Z_BIT |
                      !extract32(nzcv, 1, 1) << PACKED_NOT_C_BIT |
                      extract32(nzcv, 0, 1) << PACKED_V_BIT);
    emit_unpack_rax();
}
