/*
 * What regions need of an x86-64 host's CPU
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TCG_X86_64_REGIONS_FEATURES_H
#define TCG_X86_64_REGIONS_FEATURES_H

/* Bits of region_features: what a host may lack, and still have regions. */
enum {
    HOST_HAS_ADX = 1 << 0,
    HOST_HAS_AES = 1 << 1,
    HOST_HAS_VAES = 1 << 2,
    HOST_HAS_PCLMUL = 1 << 3,
    HOST_HAS_SHA = 1 << 4,
};

/* Whether the host has what all regions need. Sets region_features. */
bool host_has_region_features(void);

#endif
