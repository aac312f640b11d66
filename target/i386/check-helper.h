/*
 * The helper for blocks that check their bytes.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
DEF_HELPER_FLAGS_0(check_failed, TCG_CALL_NO_RWG, void)
