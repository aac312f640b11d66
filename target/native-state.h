/*
 * What translated code needs for calling native functions
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TARGET_NATIVE_STATE_H
#define TARGET_NATIVE_STATE_H

#define LEAF_IS_FUNCTION (1ull << 63)

typedef struct NativeState {
    /*
     * While a leaf runs: the gate, where a fault takes the guest back to, or
     * with the flag above the LidFunction, which then gets a full call.
     */
    uint64_t leaf;
    /* NULL until this thread has made a full call. */
    int *host_errno, *guest_errno;
} NativeState;

#endif
