/*
 * Library passthrough: where QEMU meets the runtime in lid/
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_PASSTHROUGH_PASSTHROUGH_H
#define LINUX_USER_PASSTHROUGH_PASSTHROUGH_H

/* Before the program is loaded. Exits if a LID that the user named is bad. */
void passthrough_init(char **guest_environment);

/* Whether any LID is selected, and could be used. */
bool passthrough_is_on(void);

#endif
