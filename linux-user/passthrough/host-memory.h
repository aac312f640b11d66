/*
 * Host memory that native libraries have handed to the guest
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_PASSTHROUGH_HOST_MEMORY_H
#define LINUX_USER_PASSTHROUGH_HOST_MEMORY_H

/*
 * For a range that the guest's page table refused: whether it is the host's,
 * and allows the access in @flags. Only native functions count as PAGE_EXEC.
 */
bool host_memory_allows(uint64_t start, uint64_t size, int flags);

/*
 * lock_user() for data that goes to or comes from @fd, which is -1 if unknown.
 * Host memory is left for the kernel to check, as it copies.
 */
void *lock_io_buffer(int fd, int type, uint64_t start, uint64_t size);

/* Quick enough for every free(). @address must be in use. */
bool host_memory_is_guests(const void *address);

/* The guest's pages in this range are about to change. */
void host_memory_forget(uint64_t start, uint64_t last);

#endif
