/*
 * Typing the callbacks in a guest's struct for the length of one call
 *
 * This serves structs such as a compressor's stream, which the library writes
 * to and so cannot get a copy of.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LID_CALL_IN_PLACE_H
#define LID_CALL_IN_PLACE_H

#include "lid/format/compiled.h"

/* The words of guest memory that hold the host's pointers for now. */
typedef struct LidSwaps {
    unsigned count;
    struct {
        uintptr_t *word;
        uintptr_t guest, host;
    } swaps[8];                 /* any more take the fault path */
} LidSwaps;

void lid_swap_in(LidSwaps *swaps, uintptr_t guest, const LidFile *file,
                 uint32_t shadow);

/* A call that never returns leaves pointers that work on both sides. */
static inline void lid_swap_out(const LidSwaps *swaps)
{
    for (unsigned i = 0; i < swaps->count; i++) {
        if (*swaps->swaps[i].word == swaps->swaps[i].host) {
            *swaps->swaps[i].word = swaps->swaps[i].guest;
        }
    }
}

#endif
