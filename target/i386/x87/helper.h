/*
 * Helpers for x87's usual cases. Each may decline, having changed nothing.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

/* X87Words, the result and two operands. These return false to decline. */
DEF_HELPER_FLAGS_4(x87_add, TCG_CALL_LIGHT, i64, ptr, ptr, cptr, cptr)
DEF_HELPER_FLAGS_4(x87_subtract, TCG_CALL_LIGHT, i64, ptr, ptr, cptr, cptr)
DEF_HELPER_FLAGS_4(x87_multiply, TCG_CALL_LIGHT, i64, ptr, ptr, cptr, cptr)
DEF_HELPER_FLAGS_4(x87_divide, TCG_CALL_LIGHT, i64, ptr, ptr, cptr, cptr)

/* The result and the bits to convert. So do these. */
DEF_HELPER_FLAGS_2(x87_from_float, TCG_CALL_LIGHT, i64, ptr, i64)
DEF_HELPER_FLAGS_2(x87_from_double, TCG_CALL_LIGHT, i64, ptr, i64)
DEF_HELPER_FLAGS_2(x87_from_integer, TCG_CALL_LIGHT, i64, ptr, i64)

/* These return the bits, or EFLAGS, or else -1. */
DEF_HELPER_FLAGS_2(x87_to_float, TCG_CALL_LIGHT, i64, ptr, cptr)
DEF_HELPER_FLAGS_2(x87_to_double, TCG_CALL_LIGHT, i64, ptr, cptr)
DEF_HELPER_FLAGS_2(x87_compare, TCG_CALL_LIGHT, i64, cptr, cptr)
