/*
 * qemu-lid cache compile: translates programs and libraries ahead of time
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef TOOLS_CACHE_COMPILE_H
#define TOOLS_CACHE_COMPILE_H

#include <stdbool.h>

/* @flags make an emulator write to the cache. Returns the exit status. */
int cache_compile(char **paths, char **flags, const char *dir, bool json);

#endif
