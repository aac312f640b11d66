/*
 * qemu-lid's items for -d
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_LOG_H
#define LINUX_USER_LOG_H

#define LOG_LID     (1 << 29)
#define LOG_TBCACHE (1 << 30)

#endif
