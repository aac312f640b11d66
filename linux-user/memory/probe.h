/*
 * Asking whether host memory can be used, without risking a signal
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_MEMORY_PROBE_H
#define LINUX_USER_MEMORY_PROBE_H

bool kernel_can_access(uint64_t address, bool write);

#endif
