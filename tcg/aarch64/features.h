/*
 * The bits of region_features on an AArch64 host
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef QEMU_LID_TCG_AARCH64_FEATURES_H
#define QEMU_LID_TCG_AARCH64_FEATURES_H

enum {
    HAS_CRC32 = 1,
    HAS_FLAGM = 2,
    HAS_STLUR = 4,
    HAS_LDAPUR = 8,
    HAS_TSO = 16,
    HAS_SHA = 32,
    HAS_AFP = 64,
};

/* If so, guest code runs with FPCR.AH set, and arithmetic needs no check. */
#define afp_is_used() ((region_features & HAS_AFP) != 0)

/* Whether the host has what all regions need. Sets region_features. */
bool host_has_region_features(void);

#endif
