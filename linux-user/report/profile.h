/*
 * The -profile file, which "qemu-lid profile" sums up
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_REPORT_PROFILE_H
#define LINUX_USER_REPORT_PROFILE_H

/* Call after signal_init(), and in the child after a fork. */
void profile_init(void);
void profile_fork_child(void);

/* From the CPU loop: starts sampling this thread, and files its samples. */
void profile_collect(void);

/* Appends this process's records, and counts anew. */
void profile_write(void);

#endif
