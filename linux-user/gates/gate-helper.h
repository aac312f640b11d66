/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The helpers of gates; see native-call.c. */

/* These return true if the guest must now make a callback. */
DEF_HELPER_3(native_call, i32, env, ptr, i64)
DEF_HELPER_1(native_resume, i32, env)

DEF_HELPER_2(native_leaf, void, env, ptr)
DEF_HELPER_FLAGS_4(native_exact, TCG_CALL_NO_WG, i32, env, ptr, i64, i64)
DEF_HELPER_FLAGS_2(native_exact_floats, TCG_CALL_NO_RWG, i32, env, ptr)
DEF_HELPER_FLAGS_2(native_exact_unary, TCG_CALL_NO_RWG, i32, env, ptr)
DEF_HELPER_FLAGS_1(native_is_host_memory,
                   TCG_CALL_NO_RWG | TCG_CALL_ENDS_VECTORS, i32, i64)
DEF_HELPER_FLAGS_3(native_is_unhooked, TCG_CALL_NO_RWG, i32, i64, cptr, i64)
DEF_HELPER_FLAGS_1(native_stray, TCG_CALL_NO_RWG, noreturn, ptr)
DEF_HELPER_FLAGS_2(native_resolved, TCG_CALL_NO_RWG, void, i64, i64)
