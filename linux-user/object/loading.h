/*
 * Tells a loader's mappings from a program's own, without a system call
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_OBJECT_LOADING_H
#define LINUX_USER_OBJECT_LOADING_H

#include "exec/vaddr.h"

/*
 * Passes a new mapping on to guest_object_mapped(), which reads the file of any
 * that is executable. So only those of a loader are passed as executable.
 */
void loading_note_mapping(vaddr start, vaddr length, int prot, int flags,
                          int fd, off_t offset);

#endif
