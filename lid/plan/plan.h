/*
 * Plans: stubs lowered for this host
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LID_PLAN_PLAN_H
#define LID_PLAN_PLAN_H

#include "lid/abi/abi.h"

typedef struct LidPlan {
    const LidFile *file;
    const LidStub *stub;
    LidLayout guest, host;
    /* Both sides use the same registers, and no value needs converting. */
    bool is_direct;
    unsigned va_lists;
    int format;                 /* the [printf] parameter, or -1 */
    int likely_format;          /* or what may be one, if integers spill */
} LidPlan;

/* Plans are made on first use and kept. This takes no lock after that. */
const LidPlan *lid_plan(const LidFile *file, uint32_t stub);

#endif
