/*
 * Mappings of the emulator's own, out of the guest's way
 *
 * The kernel would put them in the hole that the guest has just made, and is
 * about to map over. The caller holds mmap_lock.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_PAGES_ASIDE_H
#define LINUX_USER_PAGES_ASIDE_H

#define RESERVATION (MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE)

void *mmap_aside(size_t size, int prot, int flags, int fd, off_t offset);
void *mremap_aside(void *old, size_t old_size, size_t new_size);

#endif
