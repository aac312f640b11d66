/*
 * The sum of the records in a -profile file
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TOOLS_PROFILE_DATA_H
#define TOOLS_PROFILE_DATA_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include "tools/advice.h"

/* Times are nanoseconds of CPU time. */
typedef struct ProfileObject {
    char *name;
    const char *kind;           /* "library", "program" or "loader" */
    bool is_native;
    char *reason;               /* why its LID was not used, or NULL */
    char *path;                 /* of the guest's file, or NULL */
    Advice advice;              /* empty until the caller asks for it */
    uint64_t emulated, native;
    uint64_t calls, callbacks, faults;
} ProfileObject;

typedef struct ProfileGate {
    const char *soname;
    char *symbol;
    uint64_t calls;
} ProfileGate;

typedef struct Profile {
    uint64_t total, translation, system, other;
    uint64_t translated, from_cache;
    GPtrArray *objects;         /* the slowest first */
    GPtrArray *gates;           /* the most called first */
} Profile;

/* @cpu_time is that of all the processes, sampled or not. */
Profile *profile_parse(const char *records, uint64_t cpu_time);
void profile_free(Profile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Profile, profile_free)

/* Whether it is an emulated library that took 1% of the time or more. */
bool profile_is_candidate(const Profile *profile, const ProfileObject *object);

/* The candidate that took the most time, or NULL. */
const ProfileObject *profile_best_candidate(const Profile *profile);

#endif
