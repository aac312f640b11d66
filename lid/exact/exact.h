/*
 * Calls of [exact] functions, which decline whenever the hosts might differ
 *
 * The ABIs give NaNs other signs, and C libraries set errno and flags their own
 * way, but only for arguments or results that are not ordinary numbers.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LID_EXACT_EXACT_H
#define LID_EXACT_EXACT_H

#include <string.h>
#include "lid/exact/exp-ties.h"
#include "lid/object/function.h"

typedef union LidFloat {
    uint64_t bits;
    double value;               /* a float is in the low half */
} LidFloat;

static const LidExactShape lid_unary_double = { .floats = { 8 }, .result = 8 };

static inline bool lid_is_normal(uint64_t bits, unsigned size)
{
    return size == 8 ? (bits >> 52 & 0x7ff) - 1 < 0x7fe :
                       (bits >> 23 & 0xff) - 1 < 0xfe;
}

static inline bool lid_is_ordinary(uint64_t bits, unsigned size)
{
    return !size || lid_is_normal(bits, size) || !(bits << (65 - 8 * size));
}

/*
 * Returns false if the guest's own code must run instead. Otherwise the result
 * is in @floats[0]. @integers has two arguments, or is NULL if none is used.
 * @shape is the function's; a constant one makes the checks short.
 */
static inline __attribute__((always_inline))
bool lid_call_exact(const LidFunction *function, const LidExactShape *shape,
                    const uint64_t *integers, LidFloat floats[3])
{
    double (*host)(uint64_t, uint64_t, double, double, double) = function->host;
    const uint8_t *sizes = shape->outputs;
    uint64_t args[2] = { 0 }, outputs[2] = { 0 };

    if (!lid_is_ordinary(floats[0].bits, shape->floats[0]) ||
        !lid_is_ordinary(floats[1].bits, shape->floats[1]) ||
        !lid_is_ordinary(floats[2].bits, shape->floats[2])) {
        return false;
    }
    for (int i = 0; integers && i < 2; i++) {
        args[i] = sizes[i] ? (uintptr_t)&outputs[i] : integers[i];
    }
    floats[0].value = host(args[0], args[1], floats[0].value, floats[1].value,
                           floats[2].value);

    if (shape->result ?
        !lid_is_normal(floats[0].bits, shape->result) :
        (sizes[0] && !lid_is_normal(outputs[0], sizes[0])) ||
        (sizes[1] && !lid_is_normal(outputs[1], sizes[1]))) {
        return false;
    }
    if (function->has_exp_ties && lid_is_exp_tie(floats[0].bits)) {
        return false;
    }
    for (int i = 0; integers && i < 2; i++) {
        if (sizes[i] == 8) {
            memcpy((void *)integers[i], &outputs[i], 8);
        } else if (sizes[i]) {
            memcpy((void *)integers[i], &outputs[i], 4);
        }
    }
    return true;
}

#endif
