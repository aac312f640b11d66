/*
 * -precompile: stores a file's code in the cache, and runs none of it
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_CACHE_AHEAD_H
#define LINUX_USER_CACHE_AHEAD_H

extern bool ahead_is_requested;

/* @arg is "alone" or "threaded". */
void ahead_request(const char *arg);

/* In place of the loader. Returns 0 or a negative errno. */
int ahead_load(int fd);

/*
 * In place of the CPU's loop, if requested. Prints how many blocks are new, how
 * many bytes the file's images have, and 1 if they could not hold all its code.
 */
void ahead_compile_if_requested(CPUState *cpu);

#endif
