/*
 * Typing the callbacks in a guest's struct for the length of one call
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "lid/emulator.h"
#include "lid/call/in-place.h"
#include "lid/call/pointer.h"

void lid_swap_in(LidSwaps *swaps, uintptr_t guest, const LidFile *file,
                 uint32_t index)
{
    const LidShadow *shadow = &file->shadows[index];
    const LidSlot *slot = &file->slots[shadow->first_slot];

    if (!guest || guest % 8 || !lid_emulator.is_readable(guest, shadow->size)) {
        return;
    }
    for (uint32_t i = 0; i < shadow->slot_count &&
                         swaps->count < G_N_ELEMENTS(swaps->swaps);
         i++, slot++) {
        uintptr_t *word = (uintptr_t *)(guest + slot->offset);
        uintptr_t original = *word, host;

        if (!original) {
            continue;
        }
        host = slot->stub & LID_SLOT_SHADOW
               ? lid_shadow(original, file, slot->stub & ~LID_SLOT_SHADOW)
               : lid_pointer_to_host(original, file, slot->stub);
        if (host != original) {
            swaps->swaps[swaps->count].word = word;
            swaps->swaps[swaps->count].guest = original;
            swaps->swaps[swaps->count++].host = host;
            *word = host;
        }
    }
}
