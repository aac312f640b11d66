/*
 * Branches between blocks on an AArch64 host.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef QEMU_LID_TCG_AARCH64_BRANCHES_H
#define QEMU_LID_TCG_AARCH64_BRANCHES_H

#define BLOCK_JUMP_ENTRY 0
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
    return deposit32(*(const uint32_t *)site, 0, 26, (block - site) >> 2);
}

#endif
