/*
 * What the code generator knows of an instruction
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TARGET_I386_REGIONS_AARCH64_DETAIL_H
#define TARGET_I386_REGIONS_AARCH64_DETAIL_H

typedef struct InsnDetail {
} InsnDetail;

#endif
