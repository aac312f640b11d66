/*
 * What a user can do about a library that is emulated
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TOOLS_ADVICE_H
#define TOOLS_ADVICE_H

#include "lid/judge/verdict.h"

typedef struct Adviser {
    LidJudge judge;
    LidCatalog *selected;
    LidCatalog *installed;      /* may be NULL */
} Adviser;

/* Each is a way of its own, and NULL unless it should work. */
typedef struct Advice {
    char *fetch;                /* a command for the shell */
    char *install;              /* a package for the host */
    char *setting;              /* flags for the emulator */
} Advice;

void advice_clear(Advice *advice);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Advice, advice_clear)

/* From the settings. Returns false after saying why. */
bool adviser_init(Adviser *adviser);

/* Judges the guest's library at @path again, as each remedy would leave it. */
Advice advise(const Adviser *adviser, const char *path);

static inline bool advice_is_empty(const Advice *advice)
{
    return !advice->fetch && !advice->install && !advice->setting;
}

void advice_add_text(GString *out, const Advice *advice);

/* Appends the fields of a JSON object, each after a comma. */
void advice_add_json(GString *out, const Advice *advice);

#endif
