/*
 * What the host has beyond Armv8.0, and QEMU's cpuinfo does not list
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include <asm/hwcap.h>
#include "elf.h"
#include "target/i386/regions/region.h"
#include "tcg/regions.h"

bool region_host_is_able(void)
{
    unsigned long hwcap = qemu_getauxval(AT_HWCAP);

    region_features = (hwcap & HWCAP_CRC32 ? HAS_CRC32 : 0) |
                      (hwcap & HWCAP_FLAGM ? HAS_FLAGM : 0) |
                      (hwcap & HWCAP_ILRCPC ? HAS_LRCPC2 : 0);
    return true;
}
