/*
 * The AArch64 calling convention (AAPCS64, "Parameter passing rules")
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <elf.h>
#include <string.h>
#include "lid/abi/abi.h"

#define GPRS 8

/* The offsets count up to zero, at the top of each save area. */
typedef struct VaList {
    uint64_t *stack;
    uint64_t *gr_top, *vr_top;
    int32_t gr_offs, vr_offs;
} VaList;

/* A float, or a homogeneous aggregate of up to four, takes an FPR for each. */
static unsigned float_members(const LidValue *value)
{
    if (value->kind == LID_FLOAT) {
        return 1;
    }
    if (value->kind == LID_AGGREGATE && value->float_size &&
        value->size <= 4 * value->float_size) {
        return value->size / value->float_size;
    }
    return 0;
}

static LidLocation allocate(const LidValue *value, LidCursor *cursor)
{
    LidLocation location = { .piece_size = 8 };
    unsigned slots = value->kind == LID_AGGREGATE ? (value->size + 7) / 8 : 1;
    unsigned count = float_members(value), limit = LID_FPRS;
    unsigned *next = &cursor->fprs;
    LidPlaceKind kind = LID_PLACE_FPR;

    if (count) {
        location.piece_size = value->size / count;
    } else {
        /* Any other composite over 16 bytes is replaced by a pointer. */
        location.by_reference = slots > 2;
        count = slots = location.by_reference ? 1 : slots;
        limit = GPRS;
        next = &cursor->gprs;
        kind = LID_PLACE_GPR;
    }

    if (*next + count <= limit) {
        for (unsigned i = 0; i < count; i++) {
            location.pieces[i] = (LidPlace) { kind, (*next)++ };
        }
    } else {
        /* Unlike on x86-64, later arguments may not use what is left. */
        *next = limit;
        location.pieces[0] = (LidPlace) { LID_PLACE_STACK, cursor->slots };
        cursor->slots += slots;
    }
    return location;
}

static void lay_out(const LidFile *file, const LidStub *stub, LidLayout *layout)
{
    const LidValue *result = lid_result(file, stub);

    /* A result goes where it would as the only argument, or through x8. */
    layout->result = (LidLocation) { 0 };
    if (result->kind != LID_VOID) {
        layout->result = allocate(result, &(LidCursor) { 0 });
    }
    if (layout->result.by_reference) {
        layout->result = (LidLocation) { { { LID_PLACE_MEMORY } } };
    }

    layout->end = (LidCursor) { 0 };
    for (unsigned i = 0; i < stub->param_count; i++) {
        layout->params[i] = allocate(&lid_params(file, stub)[i], &layout->end);
    }
}

static void read_va_list(const void *opaque, LidVarargs *args)
{
    const VaList *list = opaque;

    args->gprs = args->fprs = 0;
    for (int at = MAX(list->gr_offs, -GPRS * 8); at < 0; at += 8) {
        args->gpr[args->gprs++] = list->gr_top[at / 8];
    }
    for (int at = MAX(list->vr_offs, -LID_FPRS * 16); at < 0; at += 16) {
        args->fpr[args->fprs++] = list->vr_top[at / 8];
    }
    args->stack = list->stack;
}

static bool is_va_list(const void *opaque, const void *sp)
{
    const VaList *list = opaque;

    /* An offset goes one step past zero when its registers run out. */
    return list->gr_offs >= -GPRS * 8 && list->gr_offs <= 8 &&
           list->vr_offs >= -LID_FPRS * 16 && list->vr_offs <= 16 &&
           !(list->gr_offs % 8) && !(list->vr_offs % 16) &&
           (uintptr_t)list->vr_top - (uintptr_t)sp < LID_NEAR_STACK &&
           (uintptr_t)list->gr_top - (uintptr_t)list->vr_top <= GPRS * 8 &&
           (uintptr_t)list->stack - (uintptr_t)list->gr_top < LID_NEAR_STACK;
}

static void write_va_list(LidVaList *room, const LidVarargs *args)
{
    uint64_t *gprs = &room->words[4], *fprs = gprs + GPRS;
    VaList list = {
        .stack = args->stack,
        .gr_top = gprs + args->gprs,
        .vr_top = fprs + 2 * args->fprs,
        .gr_offs = -8 * (int)args->gprs,
        .vr_offs = -16 * (int)args->fprs,
    };

    memcpy(gprs, args->gpr, args->gprs * 8);
    for (unsigned i = 0; i < args->fprs; i++) {
        fprs[2 * i] = args->fpr[i];
    }
    memcpy(room, &list, sizeof(list));
}

const LidAbi lid_abi_aarch64 = {
    .name = "aarch64",
    .machine = EM_AARCH64,
    .jump_slot = R_AARCH64_JUMP_SLOT,
    .global_data = R_AARCH64_GLOB_DAT,
    .absolute = R_AARCH64_ABS64,
    .relative = R_AARCH64_RELATIVE,
    .always_fuses = true,
    .emulated_symbols = LID_SYMBOL_GUEST_ON_ARM,
    .gprs = GPRS,
    .result_pointer = 8,
    .lay_out = lay_out,
    .read_va_list = read_va_list,
    .is_va_list = is_va_list,
    .write_va_list = write_va_list,
};
