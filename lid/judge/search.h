/*
 * Finding LIDs in the search path
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LID_JUDGE_SEARCH_H
#define LID_JUDGE_SEARCH_H

#include "lid/format/compiled.h"

typedef struct LidSearch {
    char *const *directories;
    /* Turns a source file into a compiled LID, as lidc_compile_file() does. */
    GBytes *(*compile)(const char *path, char *const *directories,
                       GString *diagnostics);
    /* If this is set, a file is loaded only if it returns true. */
    bool (*trusts)(const char *path);
    /* Whether "auto" leaves a file unopened until a library needs it. */
    bool is_lazy;
    /* If set, these keep an index from one start to the next. */
    GString *(*recall)(const GString *key);
    void (*remember)(const GString *key, const GString *index);
} LidSearch;

/* Returns the path of the LID that a user means by @name, or NULL. */
char *lid_search_find(const char *name, char *const *directories);

/* An index is a row of strings, each of which starts with one of these. */
enum {
    LID_INDEX_FILE = 'F',
    LID_INDEX_SONAME = 'S',     /* of that file, and not opt-in */
    LID_INDEX_MUST_LOAD = 'L',  /* to learn its sonames */
};

/* Lists the LIDs that "auto" takes. */
GString *lid_search_index(const LidSearch *search);

#endif
