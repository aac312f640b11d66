/*
 * Joins blocks of host code to each other. See docs/translation.md.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef QEMU_LID_TCG_LINKS_H
#define QEMU_LID_TCG_LINKS_H

#include "qemu/bitops.h"
#include "tcg/regions.h"

#define LOOKUP_BITS 14
#define LOOKUP_SLOTS (1 << LOOKUP_BITS)

#if defined(__x86_64__)
#include "tcg/x86_64/branches.h"
#elif defined(__aarch64__)
#include "tcg/aarch64/branches.h"
#else
#error "qemu-lid needs an AArch64 or x86-64 host"
#endif

/* What a slot of the lookup table points to. It never changes. */
typedef struct LinkTarget {
    const void *jump_entry;
    uint64_t pc;
    const void *call_entry;
} LinkTarget;

/*
 * If region_env_bias is set, a copy of the table in these follows it. They save
 * a load, but only a lone thread can read one safely.
 */
typedef struct FlatSlot {
    uint64_t pc;
    const void *jump_entry;
} FlatSlot;

/* In place of a site's address: the exit was indirect. */
#define SITE_INDIRECT 1
/* Or a region asks for its next instructions to be run by TCG. */
#define SITE_REPLAY 2
/* The target is then their count. Any higher bit calls region_note_replay(). */
#define REPLAY_COUNT_BITS 4

/* Code that all blocks share. Each takes the guest's target address. */
typedef struct LinkStubs {
    const void *link;           /* also takes the site */
    const void *lookup;
    const void *lookup_call;    /* the same, entered by a call */
    const void *leave;          /* to the dispatcher, with the PC in env */
    const void *leave_at;       /* to the dispatcher */
    const void *leave_at_call;
    const void *host[8];        /* for ThreadLinks.host_stubs */
    /* Sites in this range can be patched. */
    const void *buffer;
    size_t buffer_size;
} LinkStubs;

extern LinkStubs link_stubs;

/* Whether the guest's translator leaves blocks by our exits, and not QEMU's. */
extern bool links_in_use;

/* The dispatcher calls these before and after it finds the next block. */
void links_begin(CPUState *cpu);
void links_arrive(CPUState *cpu, const TranslationBlock *tb);

/* For a thread that runs again, and would go straight back to its block. */
bool links_need_dispatcher(CPUState *cpu);

/* Makes the next block TCG's, with @count instructions and no interruption. */
void links_replay(CPUState *cpu, int count);

/*
 * Undo what leads to the blocks at @pc, once no lookup can find them.
 * These need mmap_lock.
 */
void links_forget(const TranslationBlock *tb);
/* The same for blocks that stay valid, and may soon be linked again. */
void links_suspend(uint64_t pc);
/* The same for code that may also be linked within itself. */
void links_forget_range(uint64_t start, uint64_t last);
/* The same for all code, which must not be running. */
void links_forget_all(void);

static inline bool link_reaches(const void *site, const void *block)
{
    intptr_t first = block - site, last = first + BLOCK_JUMP_ENTRY;

    return first == sextract64(first, 0, BRANCH_RANGE_BITS) &&
           last == sextract64(last, 0, BRANCH_RANGE_BITS);
}

/* Links a site in code that is not running yet. */
static inline void link_patch(void *site, const void *block)
{
    uint32_t word = site_word_for(site, block);

    memcpy(site + SITE_WORD_OFFSET, &word, sizeof(word));
}

/* The rest is for those who store code, and needs mmap_lock. */

typedef struct BlockExit {
    uint32_t site;      /* offset in the block */
    uint64_t target;
} BlockExit;

/* The direct exits of the block that was translated last. */
extern GArray *block_exits;
/* False if that block refers to a host address outside the executable. */
extern bool block_is_portable;

#endif
