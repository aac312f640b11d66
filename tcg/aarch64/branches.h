/*
 * Branches between blocks on an AArch64 host.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef QEMU_LID_TCG_AARCH64_BRANCHES_H
#define QEMU_LID_TCG_AARCH64_BRANCHES_H

#include "host/cpuinfo.h"

/* Calls enter a block at its first byte, which pushes their return address. */
#define BLOCK_JUMP_ENTRY (cpuinfo & CPUINFO_BTI ? 8 : 4)
#define EXITS_USE_RETURN_STACK true
/* A site is linked to blocks within this many bits of signed distance. */
#define BRANCH_RANGE_BITS 28

static inline unsigned lookup_hash(uint64_t pc)
{
    return (pc ^ pc >> LOOKUP_BITS) & (LOOKUP_SLOTS - 1);
}

/* A site is B or BL, which may be patched while another core runs it. */
#define SITE_WORD_OFFSET 0

static inline uint32_t site_word_for(const void *site, const void *block)
{
    uint32_t word = *(const uint32_t *)site;
    bool is_call = word >> 31;

    block += is_call ? 0 : BLOCK_JUMP_ENTRY;
    return deposit32(word, 0, 26, (block - site) >> 2);
}

#endif
