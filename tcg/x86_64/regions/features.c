/*
 * What regions need of the host's CPU
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include <cpuid.h>
#include "host/cpuinfo.h"
#include "tcg/regions.h"
#include "tcg/x86_64/regions/features.h"

#define BASELINE                                                            \
    (CPUINFO_AVX2 | CPUINFO_BMI1 | CPUINFO_BMI2 | CPUINFO_FMA |             \
     CPUINFO_MOVBE | CPUINFO_POPCNT)

/* Level 3 of the psABI. QEMU's own test for LZCNT fails on some CPUs. */
static bool has_baseline(void)
{
    const unsigned extended = bit_LAHF_LM | bit_LZCNT;
    unsigned a, b, c, d;

    __cpuid(0x80000001, a, b, c, d);
    return (cpuinfo & BASELINE) == BASELINE &&
           (c & extended) == extended;
}

bool host_has_region_features(void)
{
    unsigned a, b, c, d;

    if (!has_baseline()) {
        return false;
    }
    __cpuid_count(7, 0, a, b, c, d);
    region_features = (cpuinfo & CPUINFO_AES ? HOST_HAS_AES : 0) |
                      (cpuinfo & CPUINFO_PCLMUL ? HOST_HAS_PCLMUL : 0) |
                      (b & bit_ADX ? HOST_HAS_ADX : 0) |
                      (b & bit_SHA ? HOST_HAS_SHA : 0) |
                      (c & bit_VAES ? HOST_HAS_VAES : 0);
    return true;
}
