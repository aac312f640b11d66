/*
 * What the guest still lacks. Delete this file once nothing is left.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu.h"
#include "linux-user/guest/code.h"
#include "linux-user/guest/cpu.h"
#include "linux-user/guest/machine.h"
#include "linux-user/guest/registers.h"
#include "target/gates.h"
#include "target/system-call.h"

__attribute__((weak)) const GuestMachine *guest_machine = &guest_aarch64;
__attribute__((weak)) const char *guest_why_inexact(char **e) { return "not yet"; }
__attribute__((weak)) GBytes *guest_cpu_features(CPUArchState *env) { return g_bytes_new(&env_archcpu(env)->isar, sizeof(ARMISARegisters)); }
__attribute__((weak)) char *guest_compat_cpu(CPUArchState *env, const char *model) { abort(); }
__attribute__((weak)) void guest_prepare_vdso(vaddr vdso) { }
__attribute__((weak)) void guest_new_thread(CPUArchState *env) { }
__attribute__((weak)) bool guest_in_leaf(CPUArchState *env) { return false; }
__attribute__((weak)) bool guest_abandon_leaf(CPUArchState *env, const ucontext_t *context) { abort(); }
__attribute__((weak)) GuestPrologue guest_read_prologue(GuestCode code) { return (GuestPrologue) { 0 }; }
__attribute__((weak)) GuestCopy guest_compare_copy(GuestCode code, GuestCode function) { return 0; }
__attribute__((weak)) void guest_registers_save(CPUArchState *env, GuestRegisters *registers) { abort(); }
__attribute__((weak)) void guest_registers_load(CPUArchState *env, const GuestRegisters *registers) { abort(); }
__attribute__((weak)) void *guest_register_set(GuestRegisters *registers, int note, size_t *size) { abort(); }
__attribute__((weak)) int guest_request_note(int request, bool *is_write) { abort(); }
__attribute__((weak)) int guest_peek_user(const GuestRegisters *registers, uint64_t offset, uint64_t *value) { abort(); }
__attribute__((weak)) int guest_poke_user(GuestRegisters *registers, uint64_t offset, uint64_t value) { abort(); }
__attribute__((weak)) void guest_describe_call(CPUArchState *env, struct seccomp_data *call) { abort(); }
__attribute__((weak)) abi_long guest_call_result(CPUArchState *env) { abort(); }
__attribute__((weak)) void guest_set_call_result(CPUArchState *env, abi_long result) { abort(); }
__attribute__((weak)) bool guest_call_is_basic(const struct seccomp_data *call) { abort(); }
__attribute__((weak)) void guest_repeat_call(CPUArchState *env) { abort(); }
__attribute__((weak)) bool guest_set_stepping(CPUArchState *env, bool on) { return false; }
__attribute__((weak)) bool guest_watch_step(CPUArchState *env) { return false; }
__attribute__((weak)) bool guest_watch_is_hit(CPUArchState *env) { return false; }
__attribute__((weak)) bool guest_gate_is_at(vaddr pc) { return false; }
__attribute__((weak)) bool guest_gate_is_known_at(vaddr pc) { return false; }
__attribute__((weak)) bool guest_gate_starts_block(vaddr pc) { return false; }
__attribute__((weak)) GateResult guest_gen_gate(const GateBlock *block) { return GUEST_NO_GATE; }
__attribute__((weak)) void guest_gen_plain_system_call(TCGv_i32 is_done, vaddr next_pc) { tcg_gen_movi_i32(is_done, 0); }
