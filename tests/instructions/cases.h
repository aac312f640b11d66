/*
 * What the driver shares with the code that listing.py writes.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef CASES_H
#define CASES_H

#include <stdint.h>

enum {
    PAGE = 4096,
    /* Offsets in the arena, whose first and last pages are inaccessible. */
    STACK = PAGE,
    STACK_BYTES = 512,
    /* A window that straddles the end of a page, which faults once a round. */
    UNREADABLE = 3 * PAGE - 128,
    UNWRITABLE = 5 * PAGE - 128,
    WINDOW_BYTES = 256,
    MEMORY_BYTES = 512,
    MEMORY = 6 * PAGE - MEMORY_BYTES,
    ARENA_BYTES = 7 * PAGE,
};

typedef struct State {
    uint64_t ymm[16][4];
    uint64_t gpr[16];
    uint64_t flags;
    uint64_t mxcsr;
} State;

typedef struct Case {
    void (*run)(void);
    uint64_t seed;
    uint64_t defined_flags;     /* at its end */
    uint64_t base, counter;     /* the registers with those roles */
    uint64_t pools;             /* a bit for each that its data may come from */
    uint64_t uses_windows;
} Case;

/* Instructions that may fault. */
typedef struct Site {
    uintptr_t start, end;
    uint64_t defined_flags;
} Site;

extern const Case cases[];
extern const Site sites[];
extern const char cases_start[], cases_end[];
extern State state;
extern uint8_t arena[ARENA_BYTES];

/* Loads the registers from @state, and stores them back. */
void run_case(void (*run)(void));

#endif
