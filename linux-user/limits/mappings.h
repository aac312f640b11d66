/*
 * Holds the guest's mappings to RLIMIT_AS and RLIMIT_DATA
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_LIMITS_MAPPINGS_H
#define LINUX_USER_LIMITS_MAPPINGS_H

#include "linux-user/task/call.h"

CallHandler mappings_mmap, mappings_mremap, mappings_mprotect, mappings_brk,
            mappings_shmat;

#endif
