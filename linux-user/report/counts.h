/*
 * The counts that both the report and the profile show
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LINUX_USER_REPORT_COUNTS_H
#define LINUX_USER_REPORT_COUNTS_H

typedef struct ReportBlocks {
    uint64_t translated;
    uint64_t from_cache;
} ReportBlocks;

extern ReportBlocks report_blocks;

#endif
