/*
 * What judging a library takes, from the emulator or from a tool
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LID_JUDGE_JUDGE_H
#define LID_JUDGE_JUDGE_H

#include <sys/types.h>
#include "lid/elf/elf.h"
#include "lid/judge/catalog.h"

/* Where a file seems to be while one of its functions is evaluated. */
#define LID_QUERY_BIAS UINT64_C(0x7e5a00000000)

/* A call with pointers to @output_count words. An integer may replace one. */
typedef struct LidQuery {
    uint64_t argument;
    unsigned output_count;
    bool has_argument;          /* the first */
    uint64_t result, second_result;
    uint64_t outputs[LID_GUEST_GPRS];
} LidQuery;

/* Answers from the guest's code, without running it, or returns false. */
typedef bool LidEvaluate(const LidElf *elf, uint64_t address, LidQuery *query);

/* A directory of fetched libraries. */
typedef struct LidStore {
    char *path;
    uid_t user;                 /* who may own it, besides root */
} LidStore;

/* Lists end in NULL, and may be NULL. */
typedef struct LidJudge {
    LidEvaluate *evaluate;
    char *const *accepted;      /* libraries whose builds may differ */
    const LidStore *stores;
    const char *newer_libc;     /* what fetched libraries may miss in ours */

    /* As dlopen and dlclose, with the error in *@reason. NULL for those. */
    void *(*open)(const LidDescription *description, const char *name,
                  char **reason);
    void (*close)(void *handle);
    const LidElf *program;      /* NULL if unknown */
} LidJudge;

#endif
