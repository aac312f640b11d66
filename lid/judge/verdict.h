/*
 * Whether the host's copy of a library can stand in for the guest's
 *
 * This needs no emulator, so that qemu-lid can explain it beforehand.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LID_JUDGE_VERDICT_H
#define LID_JUDGE_VERDICT_H

#include "lid/judge/traits.h"

/* One of the guest's exports, and what the LID says of it, if anything. */
typedef struct LidMatch {
    LidElfSymbol export;
    const LidSymbol *symbol;
} LidMatch;

typedef struct LidVerdict {
    const LidJudge *judge;
    char *reason;               /* why it stays emulated, or NULL */
    char *fetched;              /* the host's copy, if it is from a store */
    void *handle;               /* the rest is there if @reason is NULL */
    const LidElf *guest;
    LidElf *host;
    uintptr_t host_bias;
    GArray *matches;            /* LidMatch */
    LidBridges bridges;
} LidVerdict;

/*
 * Judges the guest's library @guest. With @whole_group, the verdict also covers
 * the rest of its group, whose files are looked for beside @guest_path.
 */
LidVerdict *lid_verdict_new(const LidJudge *judge,
                            const LidDescription *description,
                            const LidElf *guest, const char *guest_path,
                            bool whole_group);
void lid_verdict_free(LidVerdict *verdict);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LidVerdict, lid_verdict_free)

/* Returns what the host has for a match, or NULL. */
void *lid_verdict_resolve(const LidVerdict *verdict, const LidFile *file,
                          const LidMatch *match);

/* Whether these are two libraries that go native only together. */
bool lid_same_group(const LidDescription *a, const LidDescription *b);

/* Returns the file of @sibling that goes with the guest's, or NULL. */
char *lid_sibling_path(const LidDescription *description,
                       const char *guest_path, const LidLibrary *sibling);

/* The name that a LID knows a file by: its soname, or else its base name. */
const char *lid_library_name(const LidElf *elf, const char *path);

#endif
