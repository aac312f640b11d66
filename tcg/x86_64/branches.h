/*
 * Branches between blocks on an x86-64 host.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef QEMU_LID_TCG_X86_64_BRANCHES_H
#define QEMU_LID_TCG_X86_64_BRANCHES_H

/* Calls enter a block at its first byte, which pops the return address. */
#define BLOCK_JUMP_ENTRY 1
#define EXITS_USE_RETURN_STACK false
/* A site is linked to blocks within this many bits of signed distance. */
#define BRANCH_RANGE_BITS 31
#define LOOKUP_MULTIPLIER 0x61c88647u

static inline unsigned lookup_hash(uint64_t pc)
{
    return (uint32_t)pc * LOOKUP_MULTIPLIER >> (32 - LOOKUP_BITS);
}

/* A site is JMP, Jcc or CALL with a 32-bit displacement, the word to patch. */
#define SITE_WORD_OFFSET 1

static inline uint32_t site_word_for(const void *site, const void *block)
{
    bool is_call = *(const uint8_t *)site == 0xe8;

    return block + (is_call ? 0 : BLOCK_JUMP_ENTRY) - (site + 5);
}

#endif
