/*
 * The names under which a described library is shipped
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LID_FORMAT_SONAMES_H
#define LID_FORMAT_SONAMES_H

#include <string.h>
#include "lid/format/compiled.h"

/*
 * Lists what a LID may call the library @soname, the closest first. A wheel's
 * libfoo-0123abcd.so.1.2 is also libfoo.so.1.2 and libfoo.so.1.
 */
char **lid_soname_forms(const char *soname);

static inline bool lid_is_soname_pattern(const char *name)
{
    return strchr(name, '*');
}

bool lid_soname_matches(const char *name_or_pattern, const char *soname);

/* Returns the library of @file that describes @soname, or NULL. */
const LidLibrary *lid_file_library(const LidFile *file, const char *soname);

#endif
