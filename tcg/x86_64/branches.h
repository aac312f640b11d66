/*
 * Branches between blocks on an x86-64 host.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef QEMU_LID_TCG_X86_64_BRANCHES_H
#define QEMU_LID_TCG_X86_64_BRANCHES_H

/* Where jumps enter. Calls take the first byte, unless regions use a frame. */
#define BLOCK_JUMP_ENTRY (regions_use_frame ? 21 : regions_in_use ? 27 : 1)
/* If they do, TCG's calls enter a byte before its jumps. */

/* Where such regions enter. Their indirect branches take the first byte. */
#define REGION_CALL_ENTRY 37
#define REGION_JUMP_ENTRY 40

#define EXITS_USE_RETURN_STACK false
/* A site is linked to blocks within this many bits of signed distance. */
#define BRANCH_RANGE_BITS 31

/* Regions must compute this without changing the flags. */
static inline unsigned lookup_hash(uint64_t pc)
{
    /* The guest that has a bias also has instructions of four bytes. */
    return (region_env_bias ? pc / 4 : pc + (pc >> LOOKUP_BITS)) % LOOKUP_SLOTS;
}

/* A site is JMP, Jcc or CALL with a 32-bit displacement, the word to patch. */
#define SITE_WORD_OFFSET 1
/* If regions are in use, this prefix is on TCG's sites and on no others. */
#define TCG_SITE_PREFIX 0x2e

static inline uint32_t site_word_for(const void *site, const void *block)
{
    const uint8_t *opcode = site;
    bool is_call = *opcode == 0xe8;

    if (!regions_use_frame) {
        block += is_call ? 0 : BLOCK_JUMP_ENTRY;
    } else if (opcode[-1] != TCG_SITE_PREFIX) {
        block += is_call ? REGION_CALL_ENTRY : REGION_JUMP_ENTRY;
    } else {
        block += BLOCK_JUMP_ENTRY - is_call;
    }
    return block - (site + 5);
}

/* Instruction fetch sees all or none of a store within 16 aligned bytes. */
static inline int padding_for_site(const void *site)
{
    int offset = (uintptr_t)(site + SITE_WORD_OFFSET) % 16;

    return offset > 12 ? 16 - offset : 0;
}

#endif
