/*
 * Whether the host's copy of a library can stand in for the guest's
 *
 * This needs no emulator, so that qemu-lid can explain it beforehand.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LID_JUDGE_VERDICT_H
#define LID_JUDGE_VERDICT_H

#include "lid/judge/catalog.h"
#include "lid/elf/elf.h"

/* What a function that only returns a constant returns. */
typedef struct LidConstant {
    const char *string;         /* NULL for a number */
    uint64_t number;
} LidConstant;

typedef struct LidJudge {
    /* Works that out from the guest's code, without running it. */
    bool (*read_constant)(const LidElf *elf, uint64_t address,
                          LidConstant *constant);
    /* As dlopen and dlclose, with the error in *@reason. NULL for those. */
    void *(*open)(const LidDescription *description, char **reason);
    void (*close)(void *handle);
    const LidElf *program;      /* NULL if unknown */
} LidJudge;

/* One of the guest's exports, and what the LID says of it, if anything. */
typedef struct LidMatch {
    LidElfSymbol export;
    const LidSymbol *symbol;
} LidMatch;

typedef struct LidVerdict {
    const LidJudge *judge;
    char *reason;               /* why it stays emulated, or NULL */
    void *handle;               /* the rest is there if @reason is NULL */
    LidElf *host;
    uintptr_t host_bias;
    GArray *matches;            /* LidMatch */
} LidVerdict;

/*
 * Judges the guest's library @guest. If @guest_path is not NULL, the verdict
 * also covers the rest of its group, whose files are looked for beside it.
 */
LidVerdict *lid_verdict_new(const LidJudge *judge,
                            const LidDescription *description,
                            const LidElf *guest, const char *guest_path);
void lid_verdict_free(LidVerdict *verdict);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LidVerdict, lid_verdict_free)

/* Returns what the host has for a match, or NULL. */
void *lid_verdict_resolve(const LidVerdict *verdict, const LidFile *file,
                          const LidMatch *match);

/* Whether these are two libraries that go native only together. */
bool lid_same_group(const LidDescription *a, const LidDescription *b);

/* The name that a LID knows a file by: its soname, or else its base name. */
const char *lid_library_name(const LidElf *elf, const char *path);

#endif
