/*
 * Helpers around an instruction that may trap; see traps.c.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
DEF_HELPER_FLAGS_1(sse_watch, TCG_CALL_NO_RWG, void, env)
DEF_HELPER_FLAGS_1(sse_check, TCG_CALL_NO_WG, void, env)
