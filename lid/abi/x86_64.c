/*
 * The x86-64 calling convention (System V psABI, section 3.2.3)
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <elf.h>
#include <string.h>
#include "lid/abi/abi.h"

#define GPRS 6
#define GPR_BYTES (GPRS * 8)

/* Section 3.5.7. The save area has 8 bytes for a GPR and 16 for an XMM. */
typedef struct VaList {
    uint32_t gp_offset, fp_offset;
    uint64_t *overflow_arg_area;
    uint64_t *reg_save_area;
} VaList;

/* lidc has already classified for this ABI. */
static LidLocation classified(const LidValue *value)
{
    return (LidLocation) { { value->guest[0], value->guest[1] }, 8 };
}

static void lay_out(const LidFile *file, const LidStub *stub, LidLayout *layout)
{
    layout->result = classified(lid_result(file, stub));
    for (unsigned i = 0; i < stub->param_count; i++) {
        layout->params[i] = classified(&lid_params(file, stub)[i]);
    }
    layout->end = (LidCursor) {
        stub->gpr_count, stub->fpr_count, stub->stack_size / 8
    };
}

static void read_va_list(const void *opaque, LidVarargs *args)
{
    const VaList *list = opaque;

    args->gprs = args->fprs = 0;
    for (unsigned at = list->gp_offset; at < GPR_BYTES; at += 8) {
        args->gpr[args->gprs++] = list->reg_save_area[at / 8];
    }
    for (unsigned at = MAX(list->fp_offset, GPR_BYTES);
         at < GPR_BYTES + LID_FPRS * 16; at += 16) {
        args->fpr[args->fprs++] = list->reg_save_area[at / 8];
    }
    args->stack = list->overflow_arg_area;
}

static bool is_va_list(const void *opaque, const void *sp)
{
    const VaList *list = opaque;

    return list->gp_offset <= GPR_BYTES && !(list->gp_offset % 8) &&
           list->fp_offset - GPR_BYTES <= LID_FPRS * 16 &&
           !(list->fp_offset % 16) &&
           (uintptr_t)list->reg_save_area - (uintptr_t)sp < LID_NEAR_STACK &&
           (uintptr_t)list->overflow_arg_area - (uintptr_t)list->reg_save_area <
           LID_NEAR_STACK;
}

static void write_va_list(LidVaList *room, const LidVarargs *args)
{
    VaList list = {
        .gp_offset = (GPRS - args->gprs) * 8,
        .fp_offset = GPR_BYTES + (LID_FPRS - args->fprs) * 16,
        .overflow_arg_area = args->stack,
        .reg_save_area = &room->words[4],
    };

    memcpy(&list.reg_save_area[list.gp_offset / 8], args->gpr, args->gprs * 8);
    for (unsigned i = 0; i < args->fprs; i++) {
        list.reg_save_area[list.fp_offset / 8 + 2 * i] = args->fpr[i];
    }
    memcpy(room, &list, sizeof(list));
}

const LidAbi lid_abi_x86_64 = {
    .name = "x86_64",
    .machine = EM_X86_64,
    .jump_slot = R_X86_64_JUMP_SLOT,
    .global_data = R_X86_64_GLOB_DAT,
    .absolute = R_X86_64_64,
    .relative = R_X86_64_RELATIVE,
    .gprs = GPRS,
    .result_pointer = 0,
    .lay_out = lay_out,
    .read_va_list = read_va_list,
    .is_va_list = is_va_list,
    .write_va_list = write_va_list,
};
