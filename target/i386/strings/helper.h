/*
 * Helpers for string instructions.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
DEF_HELPER_2(bulk_movs, void, env, i32)
DEF_HELPER_2(bulk_stos, void, env, i32)

/* Writes RCX or XMM0, and returns the flags. */
DEF_HELPER_4(compare_strings, i64, env, cptr, cptr, i32)
