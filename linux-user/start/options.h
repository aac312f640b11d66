/*
 * qemu-lid's part of the command line
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_START_OPTIONS_H
#define LINUX_USER_START_OPTIONS_H

/* What the rows in arguments.c.inc need. */
#include "linux-user/process/child.h"
#include "linux-user/settings/settings.h"
#include "linux-user/task/carried.h"
#include "tcg/techniques.h"

/* Call first. Returns the guest's environment. */
char **options_begin(int argc, char **argv);

/* Whether the first argument is a file name, even if it looks like a flag. */
bool options_are_absent(void);

/* Call after the handler of each option, QEMU's own included. */
void options_note_variable(const char *flag, const char *variable,
                           const char *value);
void options_note_flag(const char *flag, const char *variable,
                       const char *value);

/* The handler of those that options_note_flag() deals with. */
void options_handled_elsewhere(const char *arg);

/* Call last. Adds the config files' say. @log_file is NULL if none is used. */
void options_finish(const char **sysroot, const char **cpu_model,
                    const char *log_file);

void options_print_version(void);
void options_print_defaults(void);

#endif
