/*
 * The calling conventions that are known
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "lid/abi/abi.h"

const LidAbi *lid_abi_of(uint16_t machine)
{
    static const LidAbi *const known[] = { &lid_abi_aarch64, &lid_abi_x86_64 };

    for (size_t i = 0; i < G_N_ELEMENTS(known); i++) {
        if (known[i]->machine == machine) {
            return known[i];
        }
    }
    return NULL;
}
