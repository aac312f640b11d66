/* SPDX-License-Identifier: GPL-2.0-or-later */
/* See quick-call.c. */

DEF_HELPER_2(plain_system_call, i32, env, i64)
