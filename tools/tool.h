/*
 * What the commands of qemu-lid share
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TOOLS_TOOL_H
#define TOOLS_TOOL_H

#include <glib.h>
#include <stdbool.h>
#include "lid/judge/catalog.h"

#define TOOL_EXIT_USAGE 2

/* Each gets its own name as argv[0], and the settings ready for use. */
int binfmt_command(int argc, char **argv);
int bundle_command(int argc, char **argv);
int cache_command(int argc, char **argv);
int containers_command(int argc, char **argv);
int explain_command(int argc, char **argv);
int fetch_command(int argc, char **argv);
int profile_command(int argc, char **argv);

/* Returns an exit status. @store has fetched libraries, or is NULL. */
int bundle_make(const char *directory, const char *store);

/* Whether a package owns the guest's @library, and is not fetched yet. */
bool fetch_would_help(const LidCatalog *catalog, const char *library);

LidCatalog *tool_find_lids(char *const *names, GString *messages);

/* The selected LIDs. Says why, if it returns NULL. */
LidCatalog *tool_catalog(void);

/* Prints an error message, and returns @status. */
int tool_fail(int status, const char *format, ...) G_GNUC_PRINTF(2, 3);

/*
 * Takes the options out of the arguments, leaving the command's name first.
 * Exits after --help, which prints @usage, and after an error.
 */
void tool_parse_options(const char *usage, const GOptionEntry *options,
                        bool stop_at_operand, int *argc, char ***argv);

#endif
