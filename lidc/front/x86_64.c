/*
 * Where an x86-64 guest keeps arguments and results
 *
 * This follows "Parameter Passing" in the System V AMD64 psABI. LID has no
 * long double, __int128, vector or unaligned field, which leaves three of its
 * classes: INTEGER, SSE and MEMORY.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "lidc/front/unit.h"

static unsigned eightbytes(const LidcValue *value)
{
    return (value->stored.size + 7) / 8;
}

/* An aggregate of more than two eightbytes has class MEMORY. */
static bool is_memory(const LidcValue *value)
{
    return eightbytes(value) > 2;
}

/* When the classes of the fields in an eightbyte merge, INTEGER wins. */
static bool is_sse(const LidcValue *value, unsigned eightbyte)
{
    return value->stored.kind == LID_FLOAT ||
           (value->stored.kind == LID_AGGREGATE &&
            !(value->type->integer_bytes >> 8 * eightbyte & 0xff));
}

/* Each eightbyte takes the next register of its class. */
static void take_registers(LidcValue *value, LidStub *used)
{
    for (unsigned i = 0; i < eightbytes(value); i++) {
        value->stored.guest[i] =
            is_sse(value, i) ? (LidPlace) { LID_PLACE_FPR, used->fpr_count++ }
                             : (LidPlace) { LID_PLACE_GPR, used->gpr_count++ };
    }
}

static void classify_parameter(LidcValue *value, LidStub *used)
{
    if (!is_memory(value)) {
        LidStub attempt = *used;

        take_registers(value, &attempt);
        if (attempt.gpr_count <= LID_GUEST_GPRS &&
            attempt.fpr_count <= LID_GUEST_FPRS) {
            *used = attempt;
            return;
        }
    }
    /*
     * If any eightbyte finds no register, the whole argument goes on the
     * stack, and the registers that it took are free for later ones.
     */
    value->stored.guest[0] = (LidPlace) { LID_PLACE_STACK,
                                          used->stack_size / 8 };
    value->stored.guest[1] = (LidPlace) { LID_PLACE_NONE };
    used->stack_size += eightbytes(value) * 8;
}

void lidc_classify(LidcSignature *signature)
{
    LidcValue *result = &signature->values[0];

    if (is_memory(result)) {
        /* The caller passes its address as if it were the first argument. */
        result->stored.guest[0].kind = LID_PLACE_MEMORY;
        signature->stored.gpr_count = 1;
    } else {
        take_registers(result, &(LidStub) { });
    }
    for (int i = 1; i <= signature->stored.param_count; i++) {
        classify_parameter(&signature->values[i], &signature->stored);
    }
}
