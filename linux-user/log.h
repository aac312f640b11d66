/*
 * qemu-lid's items for -d
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_LOG_H
#define LINUX_USER_LOG_H

#define LOG_LID     (1 << 29)
#define LOG_TBCACHE (1 << 30)

#define LID_LOG_ITEMS                                                       \
    { LOG_LID, "lid",                                                       \
      "log which libraries run natively and why, and each call" },          \
    { LOG_TBCACHE, "tbcache",                                               \
      "log the translation cache's hits, and its misses with reasons" },

#endif
