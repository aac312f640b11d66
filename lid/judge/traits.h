/*
 * Comparing two builds of a library by the traits that its LID names
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LID_JUDGE_TRAITS_H
#define LID_JUDGE_TRAITS_H

#include "lid/judge/trait-values.h"

/* The differences that need not keep a library emulated. Each may be NULL. */
typedef struct LidBridges {
    char **variables;           /* "NAME=value", for where the guest has none */
    GPtrArray *module_dirs;     /* in pairs: the host's, then the guest's */
    GPtrArray *guest_functions; /* names of those that stay emulated */
} LidBridges;

void lid_bridges_clear(LidBridges *bridges);

/* Returns the first difference that is not bridged, in words, or NULL. */
char *lid_compare_builds(const LidDescription *description,
                         const LidBuild *guest, const LidBuild *host,
                         LidBridges *bridges);

/* Whether a trait says which symbol versions may differ. */
bool lid_has_version_trait(const LidDescription *description);

#endif
