/*
 * Native functions that the guest can call
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef LID_OBJECT_FUNCTION_H
#define LID_OBJECT_FUNCTION_H

#include "lid/emulator.h"
#include "lid/plan/plan.h"
#include "lid/object/usage.h"
#include "lid/judge/verdict.h"

/* How a gate makes the call. */
typedef enum LidPath {
    LID_PATH_UNKNOWN,           /* not prepared yet */
    LID_PATH_GUEST,             /* it does not: the guest's own code runs */
    LID_PATH_SKIP,              /* it just returns */
    LID_PATH_FULL,
    LID_PATH_LEAF,
    LID_PATH_EXACT,
} LidPath;

/* Sizes in bytes, or 0 for what the function lacks. */
typedef struct LidExactShape {
    uint8_t outputs[2];         /* what the guest's GPRs point to */
    uint8_t floats[3];
    uint8_t result;
} LidExactShape;

struct LidFunction {
    void *host;
    /* Makes a full call. NULL if @host takes the guest's registers as is. */
    void (*run)(LidFunction *function, LidRegs *regs);
    /* What @run would be if its library had no [mirror] variables. */
    void (*run_unmirrored)(LidFunction *function, LidRegs *regs);
    const LidPlan *plan;        /* NULL if untyped */
    LidPath path;
    bool has_floats;
    bool observed;              /* each call is counted or logged */

    uintptr_t guest;            /* its address in the guest's copy, or 0 */
    uintptr_t entry;            /* the same, or what its IFUNC chose */
    LidMatch match;             /* its symbol is NULL if the LID has no name */
    struct LidModule *module;
    LidUsage *usage;

    /* For an exact function. */
    LidExactShape shape;
    bool has_exp_ties;
};

static inline uint32_t lid_function_flags(const LidFunction *function)
{
    return function->match.symbol ? function->match.symbol->flags : 0;
}

#endif
