/*
 * Connects the translation cache to the guest's objects and system calls
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_CACHE_TB_CACHE_H
#define LINUX_USER_CACHE_TB_CACHE_H

#include "exec/vaddr.h"

/* Call before tb_cache_start(), for an option that must see every block. */
void tb_cache_rule_out(const char *reason);

/* Call before the program is loaded, and after passthrough_init(). */
void tb_cache_start(void);

/* Where the ELF loader is to put a movable file, in place of @hint. */
vaddr tb_cache_place_elf(vaddr hint, vaddr length, int fd);

/* The same for mmap(), if it looks like a dynamic loader's first one. */
vaddr tb_cache_place_mapping(vaddr hint, vaddr length, int prot, int flags,
                             int fd, off_t offset);

/* Takes and returns the result of the guest's open(). */
int tb_cache_opened(int fd, int flags);

/* Hands new code to a detached writer, before an exit or an exec. */
void tb_cache_save(bool exiting);

/* For a confined guest, and one that would notice the writer. */
void tb_cache_stop_saving(void);

void tb_cache_fork_child(void);

#endif
