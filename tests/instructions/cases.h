/*
 * What the driver shares with the code that sequences.py generates.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <stdint.h>

typedef struct State {
    uint64_t ymm[16][4];
    uint64_t gpr[16];
    uint64_t flags;
    uint64_t mxcsr;
} State;

typedef struct Case {
    void (*run)(void);
    uint64_t seed;
    uint64_t defined_flags;
} Case;

extern const Case cases[];
void run_case(void (*run)(void));
