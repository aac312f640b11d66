/*
 * The parts of the lidc program
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LIDC_COMMANDS_H
#define LIDC_COMMANDS_H

#include "lid/format/compiled.h"

/* Prints a message, and returns false for the caller to return. */
bool lidc_fail(const char *format, ...) G_GNUC_PRINTF(1, 2);

/*
 * Describes the symbols called @names, or all if that is empty.
 * Returns the first name that @file lacks, or NULL.
 */
const char *lidc_dump(const LidFile *file, const char *const *names,
                      GString *out);

/* Reports where @file and the shared library at @path disagree. */
bool lidc_check_against(const LidFile *file, const char *path);

typedef struct LidcImport {
    char **headers;
    char **clang_arguments;
    char **x86_64_arguments;
    char **aarch64_arguments;
    char **libraries;           /* keep only what these export */
    char *soname;
    char *undeclared;           /* review, guest, unsupported or omit */
    bool fragment;
} LidcImport;

bool lidc_import(const LidcImport *options, GString *out);

#endif
