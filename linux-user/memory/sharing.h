/*
 * Decides which shared mappings need the guest's memory ordering.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_MEMORY_SHARING_H
#define LINUX_USER_MEMORY_SHARING_H

/* False if no process is going to write what this MAP_SHARED mapping shows. */
bool mapping_may_be_written(int flags, int fd);

/* The kernel is going to write to memory that the guest reads meanwhile. */
void sharing_needs_order(void);

#endif
