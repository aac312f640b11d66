/*
 * A copy of the static emulator, for when its files are out of reach
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_PROCESS_SPARE_H
#define LINUX_USER_PROCESS_SPARE_H

/* Call before the guest changes its root, or restricts its access to files. */
void spare_prepare(void);

/* Whether this process is such a copy, which can load no library. */
bool spare_is_running(void);

/* Returns a new descriptor of a copy to execute, or -1. */
int spare_open(void);

/* In the copy: takes the descriptor that was carried under this key. */
#define SPARE_KEY "spare"
void spare_restore(void);

#endif
