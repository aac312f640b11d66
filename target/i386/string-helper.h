/*
 * Helpers for long string instructions.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
DEF_HELPER_2(bulk_movs, void, env, i32)
DEF_HELPER_2(bulk_stos, void, env, i32)
