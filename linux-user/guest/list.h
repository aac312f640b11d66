/*
 * Every guest: the one place where shared code names them
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_GUEST_LIST_H
#define LINUX_USER_GUEST_LIST_H

/*
 * X(name as in qemu-NAME, prefix of the config keys that are its own)
 *
 * The first is the default of qemu-lid's commands.
 */
#define GUEST_LIST(X) \
    X(x86_64, "")     \
    X(aarch64, "aarch64-")

#endif
