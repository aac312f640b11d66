/*
 * What the code generator knows of an instruction
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TARGET_ARM_STATE_INSN_DETAIL_H
#define TARGET_ARM_STATE_INSN_DETAIL_H

enum { READ_OUTSIDE = 1, READ_IN_REGION = 2 };

typedef struct InsnDetail {
    uint32_t word;
    const struct Pattern *pattern;
    struct Place *place;
    /* Who may read the flags that it finds, and those that it leaves. */
    uint8_t needs_flags, leaves_needed_flags;
    bool polls;                 /* before it runs */
    /* A bit for each vector register. */
    uint32_t vectors_read, vectors_written;
} InsnDetail;

#endif
