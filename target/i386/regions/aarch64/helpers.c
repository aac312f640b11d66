/*
 * The rare work that regions leave to C
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "cpu.h"
#include "exec/helper-proto.h"
#include "target/i386/regions/aarch64/emitter.h"

/* Calls region_run_helper() on a copy of the registers, and loads the copy. */
asm(".pushsection .text\n"
    ".macro each_register pair, quad\n"
    "   \\pair x0, x1, [sp]\n"
    "   \\pair x2, x3, [sp, 16]\n"
    "   \\pair x4, x5, [sp, 32]\n"
    "   \\pair x6, x7, [sp, 48]\n"
    "   \\pair x8, x9, [sp, 64]\n"
    "   \\pair x10, x11, [sp, 80]\n"
    "   \\pair x12, x13, [sp, 96]\n"
    "   \\pair x14, x15, [sp, 112]\n"
    "   \\pair x16, x17, [sp, 128]\n"
    "   \\pair x18, x19, [sp, 144]\n"
    "   \\pair x20, x21, [sp, 160]\n"
    "   \\pair x24, x30, [sp, 192]\n"
    "   add x30, sp, 208\n"
    "   \\quad {v0.2d-v3.2d}, [x30], 64\n"
    "   \\quad {v4.2d-v7.2d}, [x30], 64\n"
    "   \\quad {v8.2d-v11.2d}, [x30], 64\n"
    "   \\quad {v12.2d-v15.2d}, [x30], 64\n"
    "   \\quad {v16.2d-v19.2d}, [x30], 64\n"
    "   \\quad {v20.2d-v23.2d}, [x30], 64\n"
    "   \\quad {v24.2d-v27.2d}, [x30], 64\n"
    "   \\quad {v28.2d-v31.2d}, [x30]\n"
    ".endm\n"
    ".p2align 2\n"
    ".type region_helper_thunk, %function\n"
    "region_helper_thunk:\n"
    "   hint 34\n" /* bti c */
    "   sub sp, sp, 720\n"
    "   mrs x16, nzcv\n"
    "   each_register stp, st1\n"
    "   mov x0, sp\n"
    "   bl region_run_helper\n"
    "   each_register ldp, ld1\n"
    "   msr nzcv, x16\n"
    "   ldr x30, [sp, 200]\n"
    "   add sp, sp, 720\n"
    "   ret\n"
    ".size region_helper_thunk, . - region_helper_thunk\n"
    ".popsection");

static const char *thunk_address(void)
{
    const char *address;

    asm("adrp %0, region_helper_thunk\n"
        "add %0, %0, :lo12:region_helper_thunk" : "=r"(address));
    return address;
}

void call_helper(Helper helper)
{
    access_at(LOAD, MO_64, T0, ENV, LINKS_OFFSET(executable));
    build_constant(T1, thunk_address() - __executable_start);
    op(ADD, MO_64, T0, T0, T1);
    build_constant(T1, helper);
    put(BLR | T0 << 5);
}

static bool divide(uint64_t *regs, int bits, bool is_signed)
{
    uint64_t mask = MAKE_64BIT_MASK(0, bits);
    __uint128_t dividend = (__uint128_t)(regs[RDX] & mask) << bits |
                           (regs[RAX] & mask);
    uint64_t divisor = regs[SUM] & mask, limit = mask;
    bool negative_dividend = is_signed && (regs[RDX] >> (bits - 1) & 1);
    bool negative_divisor = is_signed && divisor >> (bits - 1);
    bool negative_quotient = negative_dividend != negative_divisor;
    __uint128_t quotient;
    uint64_t remainder;

    if (negative_dividend) {
        dividend = -dividend & ((__uint128_t)mask << bits | mask);
    }
    if (negative_divisor) {
        divisor = -divisor & mask;
    }
    if (is_signed) {
        limit = mask / 2 + negative_quotient;
    }
    if (!divisor) {
        return false;
    }
    quotient = dividend / divisor;
    if (quotient > limit) {
        return false;
    }
    remainder = dividend - quotient * divisor;
    regs[RAX] = (negative_quotient ? -quotient : quotient) & mask;
    regs[RDX] = (negative_dividend ? -remainder : remainder) & mask;
    return true;
}

__attribute__((used)) void region_run_helper(uint64_t *regs)
{
    const CPUX86State *env = (void *)regs[ENV];
    Helper helper = regs[T1];

    if (helper == HELPER_EFLAGS) {
        regs[T1] = helper_cc_compute_all(regs[FLAGS_A], regs[FLAGS_B],
                                         env->cc_src2, regs[RECIPE]);
    } else {
        regs[T1] = divide(regs, helper == HELPER_DIV_32 ||
                                helper == HELPER_IDIV_32 ? 32 : 64,
                          helper >= HELPER_IDIV_32);
    }
}
