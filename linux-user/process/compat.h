/*
 * The guest's 32-bit programs, which a second emulator beside this one runs
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_PROCESS_COMPAT_H
#define LINUX_USER_PROCESS_COMPAT_H

#include "linux-user/process/program.h"

/*
 * Returns that emulator's command for @program, or NULL if it is not there.
 * @launcher starts it, and @way_back is our own command for its children.
 * Takes from @envp the variables that would act on the host's loader.
 */
char **compat_command(const Program *program, GSList *launcher,
                      const char *sysroot, GPtrArray *way_back, char ***envp);

#endif
