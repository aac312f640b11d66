/*
 * Passthrough's item for -d
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_SETTINGS_LOG_H
#define LINUX_USER_SETTINGS_LOG_H

#define LOG_LID (1 << 29)

#endif
