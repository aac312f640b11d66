/*
 * qemu-lid's items for -d; included in util/log.c's table
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "linux-user/settings/log.h"
#include "tcg/cache/log.h"

    { LOG_LID, "lid",
      "log which libraries run natively and why, and each call" },
    { LOG_TBCACHE, "tbcache",
      "log the translation cache's hits, and its misses with reasons" },
