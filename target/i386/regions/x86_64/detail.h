/*
 * What the code generator knows of an instruction
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TARGET_I386_REGIONS_X86_64_DETAIL_H
#define TARGET_I386_REGIONS_X86_64_DETAIL_H

typedef struct InsnDetail {
} InsnDetail;

#endif
